"""Recognise each JSON value: a network's post, a wrapper around posts, or a row of a table."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from annotation.corpus.readers import bluesky, columns, dialects, label_studio, mastodon, x
from annotation.corpus.readers.columns import POSTS, Kind
from annotation.corpus.readers.ids import X, in_link, looks_like_id
from annotation.corpus.readers.json_values import Malformed
from annotation.corpus.readers.options import ReadOptions
from annotation.corpus.readers.rows import NOT_A_POST, Layout, Row, dig, readable, shown
from annotation.corpus.readers.table import is_enough
from kwtweet.errors import InputError

Object = dict[str, Any]

_WRAPPERS = (
    "data", "tweet", "post", "statuses", "tweets", "posts", "feed", "results", "orderedItems",
    "items", "records", "rows",
)  # fmt: skip
_NOTICES = {"delete", "limit", "scrub_geo", "status_withheld", "warning", "info", "meta"}
_MAX_WRAPPING = 5


def _network_format(value: Object) -> tuple[str, Callable[[Object], Row]] | None:
    if "user" in value or "retweeted_status" in value or "extended_tweet" in value:
        is_long = dig(value, "extended_tweet", "full_text") or dig(value, "retweeted_status", "id")
        if is_long or (dig(value, "user", "screen_name") and "id_str" in value):
            return "X API v1.1", x.from_v1
        if dig(value, "user", "username") and ("renderedContent" in value or "rawContent" in value):
            return "snscrape", x.from_snscrape
    is_v2 = (
        "author_id" in value or "edit_history_tweet_ids" in value or "referenced_tweets" in value
    )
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

    def rows(self, value: Any, depth: int = 0) -> Iterable[Row]:
        try:
            return list(self._rows(value, depth))
        except InputError as error:
            return [{"problem": str(error)}]
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            return [{"problem": f"It lacks part of what {self.layout.format} files hold."}]

    def _rows(self, value: Any, depth: int) -> Iterator[Row]:
        if not isinstance(value, dict):
            yield from self._not_an_object(value, depth)
        elif found := _network_format(value):
            self.layout.format, convert = found
            is_extended = self.kind is not POSTS or self.options.columns
            yield self._extend(convert(value), value) if is_extended else convert(value)
        elif "annotations" in value and "data" in value and self.kind is not POSTS:
            self.layout.format = "Label Studio"
            yield from label_studio.answers(value, self._named(value["data"], POSTS))
        elif depth < _MAX_WRAPPING and (inner := _unwrapped(value)) is not None:
            yield from self._rows(inner, depth + 1)
        elif _NOTICES.issuperset(value) or ("errors" in value and "id" not in value):
            yield NOT_A_POST
        else:
            yield self._named(value, self.kind)

    def _not_an_object(self, value: Any, depth: int) -> Iterator[Row]:
        if isinstance(value, Malformed):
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
        named = self._named(value, self.kind, must_suffice=False)
        kept = {field: cell for field, cell in row.items() if field not in self.options.columns}
        return named | kept

    def _named(self, value: Object, kind: Kind, must_suffice: bool = True) -> Row:
        if dict in map(type, value.values()):
            value = _flattened(value, 3)
        keys, numbered, adjust, problem = self._plan(tuple(value), kind.noun)
        if problem and must_suffice:
            return {"problem": problem}
        row = {field: value[key] for field, key in keys}
        if numbered:
            row["keywords"] = [value[key] for key in numbered]
        for adjustment in adjust:
            row = adjustment(row)
        return row

    def _make_plan(self, names: tuple[str, ...], noun: str) -> tuple[Any, ...]:
        """Worked out once for each set of keys."""
        kind = POSTS if noun == POSTS.noun else self.kind
        self.layout.header = self.layout.header or list(map(readable, names))
        places = columns.assign(names, kind, self.options.columns)
        keys = {field: names[at] for field, at in places.items()}
        if not self.layout.columns:
            self.layout.columns = {
                field: readable(keys[field]) for field in keys if field in columns.FIELDS
            }
        numbered = [] if "keywords" in places else columns.numbered_keywords(names)
        return (
            list(keys.items()),
            [names[at] for at in numbered],
            dialects.adjustments(names, places, kind, self.layout),
            not is_enough(names, places, kind, self.options.columns)
            and columns.lacking(names, kind),
        )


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
        if isinstance(inner, dict) and depth and not isinstance(inner.get("text"), list):
            flat |= _flattened(inner, depth - 1, f"{prefix}{key}.")
        else:
            flat[prefix + key] = inner
    return flat
