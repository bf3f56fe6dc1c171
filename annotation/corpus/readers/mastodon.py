"""Mastodon's statuses, from its API or from the outbox of an account's archive."""

import html
import re
from typing import Any
from urllib.parse import urlsplit

from annotation.corpus.readers.ids import MASTODON, in_link
from annotation.corpus.readers.rows import NOT_A_POST, NOT_PUBLIC, Row, dig

_EVERYONE = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}
# Servers send a small, sanitised subset of HTML, in which < only ever starts a tag.
_PARAGRAPH = re.compile(r"</(?:p|blockquote|pre|h[1-6]|[uo]l)>\s*")
_LINE = re.compile(r"(?:<br\s*/?>|</li>)\n?")
_TAG = re.compile(r"<[^<>]*>")
# "RE:" and a link, which the server adds to a quote for apps that cannot show one.
_QUOTE = re.compile(r'(?s)<(p|span) class="quote-inline">.{0,2000}?</a>(?:</span>)??</\1>')


def plain_text(content: str) -> str:
    return html.unescape(_TAG.sub("", _LINE.sub("\n", _PARAGRAPH.sub("\n\n", content))))


def _text(warning: str | None, content: str) -> str:
    """A content warning comes first, as it does on Mastodon."""
    text = plain_text(_QUOTE.sub("", content)).strip()
    return f"{warning.strip()}\n\n{text}" if warning else text


def from_status(status: dict[str, Any]) -> Row:
    shown = status.get("reblog") or status
    if {status.get("visibility"), shown.get("visibility")} - {"public", "unlisted", None}:
        return NOT_PUBLIC
    return {
        "id": status["id"],
        "text": _text(shown.get("spoiler_text"), shown["content"]),
        "is_plain": True,
        "author": status["account"]["acct"],
        "followers": status["account"].get("followers_count"),
        "created_at": status.get("created_at"),
        "language": shown.get("language"),
        "is_repost": shown is not status,
        "repost_of": dig(status, "reblog", "id"),
        "original_author": dig(status, "reblog", "account", "acct"),
        "network": _network(status),
    }


def _network(status: dict[str, Any]) -> str:
    """An id belongs to the server that was asked, which only its own links give away."""
    links = [dig(tag, "url") for tag in status.get("tags") or []]
    if "@" not in status["account"]["acct"]:
        links.insert(0, status["account"].get("url"))
    host = next((urlsplit(link).netloc for link in links if link), "")
    return f"{MASTODON}:{host.lower()}" if host else MASTODON


def from_activity(activity: dict[str, Any]) -> Row:
    note = activity["object"]
    if activity.get("type") != "Create" or not isinstance(note, dict):
        return NOT_A_POST  # a boost holds only a link
    audience = [note.get(key) or [] for key in ("to", "cc")]
    if not any(_EVERYONE & ({each} if isinstance(each, str) else set(each)) for each in audience):
        return NOT_PUBLIC
    post_id, network = in_link(note["id"]) or (note["id"], "")
    return {
        "id": post_id,
        "text": _text(plain_text(note.get("summary") or ""), note["content"]),
        "is_plain": True,
        "author": note.get("attributedTo") or activity["actor"],
        "created_at": note.get("published"),
        "language": next(iter(note.get("contentMap") or []), None),
        "network": network,
    }
