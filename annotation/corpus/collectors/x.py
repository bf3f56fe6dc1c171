"""X's API v2."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from annotation.corpus.collectors import base
from annotation.corpus.collectors.base import Answers, Network, Page, Search, timestamp
from annotation.corpus.collectors.http import Http, NetworkError, Wait
from annotation.corpus.readers import ids, x
from annotation.corpus.readers.rows import dig
from kwtweet.errors import InputError, NotFound

_FIELDS = {
    "post.fields": "created_at,lang,note_post",
    "user.fields": "protected,public_metrics",
    "expansions": "author_id,referenced_posts",
}
_PROBLEMS = {"resource-not-found": base.DELETED, "not-authorized-for-resource": base.PROTECTED}
_RECENT = timedelta(days=7) - timedelta(minutes=30)
_MAX_ID = 2**63 - 1
_ARCHIVE = "tweets/search/all"
_FIRST_POST = datetime(2006, 3, 21, tzinfo=UTC)
_FIRST_IN_TIMELINES = datetime(2010, 11, 6, tzinfo=UTC)


class X(Network):
    label = "X"
    name = ids.X
    account_pattern = r"[A-Za-z0-9_]{1,15}"
    page_sizes = range(10, 101)
    lookup_size = 100
    is_paid = True

    def __init__(self, url: str, token: str, wait: Wait | None) -> None:
        if not token:
            raise InputError("Reading from X needs a token in KWTWEET_X_BEARER_TOKEN.")
        self.url, self.token = url.rstrip("/"), token
        self.http = Http(self.label, wait, [token])

    def page(self, search: Search, cursor: str, size: int) -> Page:
        # A token only works on the path that gave it, so the cursor holds both.
        path, _, token = cursor.partition(" ")
        path = path or self._path(search)
        query: dict[str, Any] = _FIELDS | {"max_results": self.page_size(size)}
        if search.by != base.ACCOUNT:
            query["query"] = f"#{search.term}" if search.by == base.HASHTAG else search.term
            query["query"] = x.with_x_languages(query["query"])
        if path == _ARCHIVE:
            self.http.pace(1)
            # Without a start, it would search only the 30 days before the end.
            query["start_time"] = timestamp(max(search.since or _FIRST_POST, _FIRST_POST))
        elif search.since and search.since > _FIRST_IN_TIMELINES:
            query["start_time"] = timestamp(search.since)
        if search.until and search.until < datetime.now(UTC) - timedelta(seconds=30):
            query["end_time"] = timestamp(search.until)
        if token:
            query["pagination_token"] = token
        body = self._get(path, query)
        if "meta" not in body and "data" not in body:
            raise NotFound(f"X gives no posts for {search.term}: {_first_problem(body)}")
        tweets, token = x.with_includes(body), dig(body, "meta", "next_token")
        return Page(self.records(tweets, x.from_v2), len(tweets), token and f"{path} {token}")

    def look_up(self, ids: Sequence[str]) -> Answers:
        # One id that X cannot parse would fail the whole request.
        valid = [each for each in ids if each.isascii() and each.isdigit() and int(each) <= _MAX_ID]
        if not valid:
            return {}
        body = self._get("tweets", _FIELDS | {"ids": ",".join(valid)})
        answers: Answers = {}
        for error in body.get("errors", []):
            reason = _PROBLEMS.get(str(error.get("type")).rpartition("/")[2])
            post_id = error.get("resource_id") or error.get("value")
            if reason and post_id in valid and not _is_about_another(error):
                answers[post_id] = reason
        tweets = x.with_includes(body)
        answers |= {
            each["id"]: base.PROTECTED for each in tweets if dig(each, "author", "protected")
        }
        return answers | {post.id: post for post in self.records(tweets, x.from_v2)}

    def _path(self, search: Search) -> str:
        if search.by != base.ACCOUNT:
            start = search.since or (search.until and _FIRST_POST)
            is_recent = start is None or start > datetime.now(UTC) - _RECENT
            return "tweets/search/recent" if is_recent else _ARCHIVE
        body = self._get(f"users/by/username/{search.term}", {})
        if not (user := dig(body, "data", "id")):
            raise NotFound(f"X has no account @{search.term}: {_first_problem(body)}")
        return f"users/{user}/tweets"

    def _get(self, path: str, query: dict[str, Any]) -> dict[str, Any]:
        reply = self.http.request(f"{self.url}/2/{path}", self.token, params=query)
        if reply.status in (402, 429):
            raise NetworkError(
                "The X account has spent its credits or its monthly cap. Add more, then go on."
            )
        advice = "Check KWTWEET_X_BEARER_TOKEN, and what its plan allows."
        return self.http.body(reply, dict, advice)


def _is_about_another(error: dict[str, Any]) -> bool:
    """About an author or a quoted post. An error need not name its parameter."""
    return error.get("resource_type") == "user" or "referenced" in str(error.get("parameter"))


def _first_problem(body: dict[str, Any]) -> str:
    return str(dig(next(iter(body.get("errors", [])), None), "detail") or "it gave no reason.")
