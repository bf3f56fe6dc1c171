"""Bluesky's posts, from its API or from Jetstream."""

from typing import Any

from annotation.corpus.readers.ids import BLUESKY
from annotation.corpus.readers.rows import NOT_A_POST, Row, dig

_POST = "app.bsky.feed.post"


def from_post(post: dict[str, Any]) -> Row:
    if f"/{_POST}/" not in post["uri"]:
        return NOT_A_POST
    record = post.get("record") or post["value"]
    return {
        "id": post["uri"],
        "text": record["text"],
        "is_plain": True,
        "author": dig(post, "author", "handle") or post["uri"].split("/")[2],
        "followers": dig(post, "author", "followersCount"),
        "created_at": record.get("createdAt"),
        "language": next(iter(record.get("langs") or []), None),
        "network": BLUESKY,
    }


def from_feed_item(item: dict[str, Any]) -> Row:
    is_repost = dig(item, "reason", "$type") == "app.bsky.feed.defs#reasonRepost"
    return from_post(item["post"]) | {"is_repost": is_repost}


def from_event(event: dict[str, Any]) -> Row:
    commit = event.get("commit") or {}
    if "record" not in commit:
        return NOT_A_POST
    uri = f"at://{event['did']}/{commit['collection']}/{commit['rkey']}"
    return from_post({"uri": uri, "record": commit["record"]})
