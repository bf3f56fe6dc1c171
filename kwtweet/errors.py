"""Failures that are meant to be read by a user. Every interface shows them as they are."""

from collections.abc import Iterable


class KWTweetError(Exception):
    status_code = 400


class InputError(KWTweetError, ValueError):
    """A file, option or answer that cannot be used."""


class Forbidden(KWTweetError):
    status_code = 403


class NotFound(KWTweetError, LookupError):
    status_code = 404


class Conflict(KWTweetError):
    """A request that is well formed, but at odds with what is stored."""

    status_code = 409


def unknown(kind: str, value: str, known: Iterable[str]) -> str:
    """A message that names the bad value and lists the good ones."""
    choices = ", ".join(known)
    return f"Unknown {kind} {value!r}. " + (
        f"Choose from: {choices}." if choices else "There are none yet."
    )
