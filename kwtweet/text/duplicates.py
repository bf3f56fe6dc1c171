"""When two posts are copies of one text."""

import regex

from kwtweet.text.tokens import LINK

_REPOST_OR_LINK = regex.compile(rf"^(?:\s*RT\s+@\w+\s*:?)+|{LINK}")


def duplicate_key(text: str) -> str:
    """The same for a post, its reposts, and its words with another short link."""
    return " ".join(_REPOST_OR_LINK.sub(" ", text).casefold().split()) or text
