"""When two posts are copies of one text."""

import regex

from kwtweet.text.tokens import without_links

_REPOST = regex.compile(r"^(?:\s*RT\s+@\w+\s*:?)+")


def duplicate_key(text: str) -> str:
    """The same for a post, its reposts, and its words with another short link."""
    return " ".join(without_links(_REPOST.sub("", text)).casefold().split()) or text
