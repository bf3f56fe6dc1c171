"""Absolute links, for sending to someone else."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

from kwtweet.address import LOOPBACK_HOSTS

DEFAULT_PORT = 8000


def absolute(path: str, request: HttpRequest | None = None) -> str:
    if request and not settings.PUBLIC_URL:
        return request.build_absolute_uri(path)
    return (settings.PUBLIC_URL or f"http://127.0.0.1:{DEFAULT_PORT}") + path


def is_local(link: str) -> bool:
    """Whether the link only works on the machine that serves it."""
    return urlsplit(link).hostname in (*LOOPBACK_HOSTS, "0.0.0.0")
