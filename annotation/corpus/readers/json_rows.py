"""Recognise each JSON value: a network's post, a wrapper around posts, or a row of a table."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from annotation.corpus.readers import annotation_tools, bluesky, mastodon, x
from annotation.corpus.readers.columns import POSTS, Kind, names_keywords
from annotation.corpus.readers.encoding import check_decoded
from annotation.corpus.readers.ids import X, in_link, looks_like_id
from annotation.corpus.readers.json_values import Malformed
from annotation.corpus.readers.options import ReadOptions
from annotation.corpus.readers.plan import FIRST_ROWS, Plan
from annotation.corpus.readers.rows import NOT_A_POST, BadRow, Layout, Row, dig, readable, shown
from kwtweet.errors import InputError

Object = dict[str, Any]

_WRAPPERS = (
    "data", "tweet", "post", "statuses", "tweets", "posts", "feed", "results", "orderedItems",
    "items", "records", "rows",
)  # fmt: skip
_NOTICES = {"delete", "limit", "scrub_geo", "status_withheld", "warning", "info", "meta"}
_V2_KEYS = (
    "author_id", "edit_history_tweet_ids", "edit_history_post_ids", "referenced_tweets",
    "referenced_posts",
)  # fmt: skip
_MAX_WRAPPING = 5


def _network_format(value: Object) -> tuple[str, Callable[[Object], Row]] | None:
    if "user" in value or "retweeted_status" in value or "extended_tweet" in value:
        is_long = dig(value, "extended_tweet", "full_text") or dig(value, "retweeted_status", "id")
        if is_long or (dig(value, "user", "screen_name") and "id_str" in value):
            return "X API v1.1", x.from_v1
        if dig(value, "user", "username") and ("renderedContent" in value or "rawContent" in value):
            return "snscrape", x.from_snscrape
    is_v2 = not value.keys().isdisjoint(_V2_KEYS)
    if is_v2 and "id" in value and "text" in value and isinstance(value.get("author", {}), dict):
        return "X API v2", x.from_v2
    if "rest_id" in value and "legacy" in value:
        return "Zeeschuimer", x.from_web
    if "content" in value and dig(value, "account", "acct"):
        return "Mastodon", mastodon.from_status
    if "actor" in value and "object" in value:
        return "Mastodon outbox", mastodon.from_activity
    if "uri" in value and ("record" in value or "value" in value):
        return "Bluesky", bluesky.from_post
    if "post" in value and dig(value, "post", "uri"):
        return "Bluesky", bluesky.from_feed_item
    if "did" in value and "kind" in value:
        return "Bluesky Jetstream", bluesky.from_event
    return None


class JsonRows:
    def __init__(self, kind: Kind, options: ReadOptions, layout: Layout) -> None:
        self.kind = kind
        self.options = options
        self.layout = layout
        self._plan = lru_cache(maxsize=256)(self._make_plan)

    def rows(self, value: Any, depth: int = 0) -> Iterator[Row]:
        try:
            if not isinstance(value, dict):
                yield from self._not_an_object(value, depth)
            elif self.kind.needs == "keywords" and (answers := self._answers(value)):
                yield from answers
            elif found := _network_format(value):
                self.layout.format, convert = found
                is_extended = self.kind is not POSTS or self.options.columns
                yield self._extend(convert(value), value) if is_extended else convert(value)
            elif depth < _MAX_WRAPPING and (inner := _unwrapped(value)) is not None:
                yield from self.rows(inner, depth + 1)
            elif _NOTICES.issuperset(value) or ("errors" in value and "id" not in value):
                yield NOT_A_POST
            else:
                yield self._named(value)
        except InputError as error:
            yield {"problem": error if isinstance(error, BadRow) else str(error)}
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            yield {"problem": f"It lacks part of what {self.layout.format} files hold."}

    def _answers(self, task: Object) -> Iterator[Row] | None:
        """For the tools that put several people's answers into one object."""
        given = task.get("annotations", task.get("completions"))
        if not isinstance(given, list) or "keywords" in task:
            return None
        if isinstance(task.get("data"), dict):
            self.layout.format = "Label Studio"
            post = self._named(task["data"] | {"task": task.get("id")}, has_form=True)
            return annotation_tools.label_studio_answers(task, post)
        if all(isinstance(span, dict) and "start_offset" in span for span in given):
            self.layout.format = "doccano"
            return annotation_tools.doccano_answers(given, self._named(task, has_form=True))
        return None

    def _not_an_object(self, value: Any, depth: int) -> Iterator[Row]:
        if isinstance(value, Malformed):
            check_decoded(value.line)
            yield {"problem": value.reason}
        elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
            for item in value:
                yield from self.rows(item, depth + 1)
        elif self.kind is POSTS and type(value) in (int, str) and looks_like_id(str(value)):
            yield {"url": value} if in_link(value) else {"id": value, "network": X}
        elif self.kind is POSTS and isinstance(value, str):
            yield {"text": value}
        else:
            yield {"problem": f'Expected an object such as {{"id": …}}, not {shown(value)}.'}

    def _extend(self, row: Row, value: Object) -> Row:
        """A network's post, with the keywords or columns that were added to it or asked for."""
        named = self._named(value, must_suffice=False)
        kept = {field: cell for field, cell in row.items() if field not in self.options.columns}
        if len(self.layout.first_rows) <= FIRST_ROWS:
            for field in kept:
                self.layout.columns.pop(field, None)
        return named | kept

    def _named(self, value: Object, must_suffice: bool = True, has_form: bool = False) -> Row:
        if dict in map(type, value.values()):
            value = _flattened(value, 3)
        plan, lack = self._plan(tuple(value), has_form)
        if len(self.layout.first_rows) < FIRST_ROWS:
            plan.describe(value)
        if lack and must_suffice and not has_form:
            check_decoded("".join(value))
            return {"problem": lack}
        return plan.row(value)

    def _make_plan(self, names: tuple[str, ...], has_form: bool) -> tuple[Plan, str]:
        """Worked out once for each set of keys. A form holds the keywords, if there is one."""
        chosen = {**self.options.columns, **({"keywords": "", "annotator": ""} if has_form else {})}
        try:
            plan = Plan(names, names, self.kind, chosen, self.layout)
        except InputError:
            self.layout.header = self.layout.header or list(map(readable, names))
            raise
        return plan, plan.lack()


def _unwrapped(value: Object) -> Any:
    """The post or posts inside, if this is only their envelope."""
    if "text" in value:
        return _transposed(value) if isinstance(value["text"], dict) else None
    if "data" in value and "includes" in value:
        return x.with_includes(value)
    for key in _WRAPPERS:
        if isinstance(inner := value.get(key), dict | list):
            return inner
    return None


def _transposed(table: Object) -> list[Object] | None:
    """pandas writes a frame column by column unless told otherwise."""
    if not all(isinstance(column, dict) for column in table.values()):
        return None
    return [{name: column.get(row) for name, column in table.items()} for row in table["text"]]


def _flattened(value: Object, depth: int, prefix: str = "") -> Object:
    flat: Object = {}
    for key, inner in value.items():
        is_list = isinstance(inner, dict) and (
            isinstance(inner.get("text"), list) or names_keywords(key)
        )
        if isinstance(inner, dict) and depth and not is_list:
            flat |= _flattened(inner, depth - 1, f"{prefix}{key}.")
        else:
            flat[prefix + key] = inner
    return flat
