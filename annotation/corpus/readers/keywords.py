"""A cell's keywords: a list, a list written out as text, or phrases between separators."""

import re
from collections.abc import Iterable
from typing import Any

import orjson

from annotation.corpus.readers.limits import MAX_KEYWORD, MAX_TEXT
from annotation.corpus.readers.rows import BadRow, shown
from annotation.corpus.readers.values import python_literal, storable

# The first of these that a column uses is its separator. Not the ; of &amp; nor the , of 10,000.
_SEPARATORS = [r"\n", r"\|", r"(?<!&amp)(?<!&lt)(?<!&gt);", r"\t", r"(?<!\d),|,(?!\d{3})"]


def separator_of(cells: Iterable[Any]) -> re.Pattern[str]:
    """The one that most cells use, or a rarer one that is used as well as commas."""
    written = [cell.strip() for cell in cells if isinstance(cell, str) and cell[:1] != "["]
    patterns = [re.compile(separator) for separator in _SEPARATORS]
    uses = [sum(1 for cell in written if pattern.search(cell)) for pattern in patterns]
    return next(each for each, used in zip(patterns, uses, strict=True) if 4 * used >= max(uses))


def as_list(cell: Any) -> list[Any] | None:
    """The list that a cell holds or spells out. None if it is only text."""
    if isinstance(cell, str) and cell.strip()[:1] in ("[", "{") and len(cell) <= MAX_TEXT:
        try:
            cell = orjson.loads(cell)
        except orjson.JSONDecodeError:
            cell = python_literal(cell.strip())
    if isinstance(cell, dict):  # a Label Studio text area
        cell = cell.get("text")
    return cell if isinstance(cell, list) else None


def read_keywords(items: list[Any], text: Any) -> list[str]:
    """As typed and in order. `text` is the post as the file has it, which spans point into."""
    keywords = (storable(_keyword(item, text), "keyword", MAX_KEYWORD).strip() for item in items)
    return [keyword for keyword in keywords if keyword]


def _keyword(item: Any, text: Any) -> Any:
    match item:
        case {"keyword": keyword} | {"text": keyword} | [str(keyword), int() | float()]:
            return keyword
        case (
            [int(start), int(end), *_]
            | {"start_offset": int(start), "end_offset": int(end)}
            | {"start": int(start), "end": int(end)}
        ):
            return _span(text, start, end)
        case bool():
            raise BadRow(f"{shown(item)} is not a keyword.")
    return item


def _span(text: Any, start: int, end: int) -> str:
    """Browsers count an emoji as two and Python as one. Take the count that cuts no word."""
    units = text.encode("utf-16-le", "surrogatepass") if isinstance(text, str) else b""
    if not 0 <= start < end <= len(units) // 2:
        raise BadRow(f"The span from {start} to {end} is not inside the post's text.")
    in_browser = [len(units[: 2 * at].decode("utf-16-le", "replace")) for at in (start, end)]

    def faults(span: list[int]) -> int:
        cuts = sum(at > 0 and text[at - 1 : at + 1].isalnum() for at in span if at < len(text))
        cut = text[span[0] : span[1]]
        return cuts + (cut != cut.strip()) + 3 * (span[1] > len(text))

    start, end = min(in_browser, [start, end], key=faults)
    return text[start:end]
