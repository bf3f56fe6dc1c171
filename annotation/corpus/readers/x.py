"""Posts as X's APIs, its web client (by way of Zeeschuimer) and snscrape write them."""

import re
from typing import Any

from annotation.corpus.readers.ids import X
from annotation.corpus.readers.rows import NOT_PUBLIC, Row, dig

Tweet = dict[str, Any]

_REPOST = re.compile(r"RT @\w+: ")
_LANGUAGES = {"id": ["in"], "he": ["iw"], "zh": ["zh-CN", "zh-TW"]}
_LANGUAGE_OPERATOR = re.compile(rf'"[^"]*"|(?<![^\s(])(-?)lang:({"|".join(_LANGUAGES)})(?![\w-])')


def with_x_languages(query: str) -> str:
    """X knows Indonesian, Hebrew and Chinese only by codes of its own."""

    def respelled(found: re.Match[str]) -> str:
        if not found[2]:
            return found[0]  # a quoted phrase
        operators = [f"{found[1]}lang:{code}" for code in _LANGUAGES[found[2]]]
        either = (" " if found[1] else " OR ").join(operators)
        return f"({either})" if len(operators) > 1 else either

    return _LANGUAGE_OPERATOR.sub(respelled, query)


def from_v1(tweet: Tweet) -> Row:
    user, original = tweet.get("user"), tweet.get("retweeted_status")
    post_id = tweet.get("id_str") or tweet["id"]
    if dig(user, "protected"):
        return _protected(post_id)
    row = {
        "id": post_id,
        "text": _v1_text(tweet),
        "author": dig(user, "screen_name"),
        "followers": dig(user, "followers_count"),
        "created_at": tweet.get("created_at"),
        "language": tweet.get("lang"),
        "is_repost": False,
        "network": X,
    }
    if not original:
        return row
    original_id = original.get("id_str") or original.get("id")
    return _repost(row, original_id, dig(original, "user", "screen_name"), _v1_text(original))


def _v1_text(tweet: Tweet) -> str:
    return dig(tweet, "extended_tweet", "full_text") or tweet.get("full_text") or tweet["text"]


def with_includes(page: dict[str, Any]) -> list[Tweet]:
    """A v2 reply's posts, each with its author and the posts that it refers to."""
    users = {user["id"]: user for user in page.get("includes", {}).get("users", [])}
    included = [
        *page.get("includes", {}).get("tweets", []),
        *(dig(page, "includes", "posts") or []),
    ]
    others = {tweet["id"]: tweet for tweet in included}

    def with_author(tweet: Tweet) -> Tweet:
        return tweet | {"author": users.get(tweet.get("author_id"), {})}

    def joined(tweet: Tweet) -> Tweet:
        references = [with_author(others.get(each["id"], {}) | each) for each in _references(tweet)]
        return with_author(tweet) | {"referenced_tweets": references}

    data = page.get("data") or []
    return [joined(tweet) for tweet in (data if isinstance(data, list) else [data])]


def from_v2(tweet: Tweet) -> Row:
    author = tweet.get("author")
    if dig(author, "protected"):
        return _protected(tweet["id"])
    row = {
        "id": tweet["id"],
        "text": _v2_text(tweet),
        "author": dig(author, "username") or tweet.get("username"),
        "followers": dig(author, "public_metrics", "followers_count"),
        "created_at": tweet.get("created_at"),
        "language": tweet.get("lang"),
        "is_repost": False,
        "network": X,
    }
    for each in _references(tweet):
        if each["type"] in ("retweeted", "reposted"):
            text = _v2_text(each) if "text" in each else None
            return _repost(row, each.get("id"), dig(each, "author", "username"), text)
    return row


def _references(tweet: Tweet) -> list[Tweet]:
    return tweet.get("referenced_tweets") or tweet.get("referenced_posts") or []


def _v2_text(tweet: Tweet) -> str:
    return dig(tweet, "note_tweet", "text") or dig(tweet, "note_post", "text") or tweet["text"]


def from_web(tweet: Tweet) -> Row:
    """The web client wraps a v1.1 post, and keeps its author and long text beside it."""
    return from_v1(_web_as_v1(tweet))


def _web_as_v1(tweet: Tweet) -> Tweet:
    tweet = tweet.get("tweet", tweet)  # one with limited replies has another wrapper
    legacy = tweet["legacy"]
    account = dig(tweet, "core", "user_results", "result") or {}
    user = account.get("legacy", {}) | account.get("core", {}) | account.get("privacy", {})
    original = dig(legacy, "retweeted_status_result", "result")
    note = dig(tweet, "note_tweet", "note_tweet_results", "result", "text")
    return legacy | {
        "id_str": tweet["rest_id"],
        "full_text": note or legacy["full_text"],
        "user": user,
        "retweeted_status": _web_as_v1(original) if _has_post(original) else None,
    }


def _has_post(result: Any) -> bool:
    return bool(dig(result, "legacy") or dig(result, "tweet", "legacy"))


def from_snscrape(tweet: Tweet) -> Row:
    return from_v1(_snscrape_as_v1(tweet))


def _snscrape_as_v1(tweet: Tweet) -> Tweet:
    user, original = tweet["user"], tweet.get("retweetedTweet")
    return {
        "id": tweet["id"],
        "text": tweet.get("rawContent") or tweet["content"],
        "user": user
        | {"screen_name": user["username"], "followers_count": user.get("followersCount")},
        "created_at": tweet.get("date"),
        "lang": tweet.get("lang"),
        "retweeted_status": _snscrape_as_v1(original) if original else None,
    }


def _protected(post_id: Any) -> Row:
    """The id alone is kept: an account can be opened again, and hydration then finds the post."""
    return NOT_PUBLIC | {"id": post_id, "network": X}


def _repost(row: Row, post_id: Any, author: str | None, original: str | None) -> Row:
    """X cuts a repost's own text short, so build it again from the original."""
    if original is not None:
        found = _REPOST.match(row["text"])
        row["text"] = (found[0] if found else f"RT @{author}: " if author else "") + original
    row["is_repost"], row["repost_of"] = True, post_id
    return row
