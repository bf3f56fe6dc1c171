"""Bluesky's posts, from its API or from Jetstream."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from annotation.corpus.readers.ids import BLUESKY
from annotation.corpus.readers.rows import NOT_A_POST, NOT_PUBLIC, Row, dig

_POST = "app.bsky.feed.post"
_LINK = "app.bsky.richtext.facet#link"
_FIRST_YEAR = 2000  # posts that were moved from other networks keep their dates
_CLOCK_SKEW = timedelta(minutes=2)


def from_post(post: dict[str, Any]) -> Row:
    if f"/{_POST}/" not in post["uri"]:
        return NOT_A_POST
    if is_hidden(post.get("author")):
        return NOT_PUBLIC | {"id": post["uri"], "network": BLUESKY}
    record = post.get("record") or post["value"]
    return {
        "id": post["uri"],
        "text": _with_whole_links(record) if record.get("facets") else record["text"],
        "is_plain": True,
        "author": dig(post, "author", "handle") or post["uri"].split("/")[2],
        "followers": dig(post, "author", "followersCount"),
        "created_at": _date(record.get("createdAt"), post.get("indexedAt")),
        "language": next(iter(record.get("langs") or []), None),
        "network": BLUESKY,
    }


def from_feed_item(item: dict[str, Any]) -> Row:
    row, reason = from_post(item["post"]), item.get("reason")
    if "left_out" in row or dig(reason, "$type") != "app.bsky.feed.defs#reasonRepost":
        return row
    if is_hidden(dig(reason, "by")):
        return NOT_PUBLIC
    return row | {
        "is_repost": True,
        "original_author": row["author"],
        "created_at": dig(reason, "indexedAt") or row["created_at"],
    }


def from_event(event: dict[str, Any]) -> Row:
    commit = event.get("commit") or {}
    if "record" not in commit:
        return NOT_A_POST
    uri = f"at://{event['did']}/{commit['collection']}/{commit['rkey']}"
    seen = datetime.fromtimestamp(event["time_us"] / 1e6, UTC) if "time_us" in event else None
    return from_post({"uri": uri, "record": commit["record"], "indexedAt": seen and str(seen)})


def is_hidden(author: Any) -> bool:
    """They asked to be shown only to people who are signed in to Bluesky."""
    labels = dig(author, "labels") or ()
    return any(each["val"] == "!no-unauthenticated" and not each.get("neg") for each in labels)


def _date(claimed: Any, indexed: Any) -> Any:
    """The author's app may claim any date. An impossible one gives way to the server's."""
    with suppress(TypeError, ValueError):
        moment = datetime.fromisoformat(claimed)
        if moment.year >= _FIRST_YEAR and moment - datetime.fromisoformat(indexed) < _CLOCK_SKEW:
            return moment
    return indexed or claimed


def _with_whole_links(record: dict[str, Any]) -> str:
    """The text shows `example.org/new...`, and a facet over those UTF-8 bytes holds the address.

    Words that link somewhere stay words.
    """
    links = {
        (facet["index"]["byteStart"], facet["index"]["byteEnd"]): feature["uri"]
        for facet in record["facets"]
        for feature in facet.get("features", ())
        if feature.get("$type") == _LINK
    }
    text = record["text"].encode(errors="surrogatepass")
    limit = len(text)
    for (start, end), uri in sorted(links.items(), reverse=True):
        host = _host(text[start:end].decode(errors="replace").removesuffix("..."))
        if 0 <= start < end <= limit and "." in host and _host(uri).startswith(host):
            text, limit = text[:start] + uri.encode() + text[end:], start
    return text.decode(errors="surrogatepass")


def _host(link: str) -> str:
    address = link.lower().removeprefix("https://").removeprefix("http://").removeprefix("www.")
    return address.partition("/")[0].partition("?")[0]
