"""A row's keywords: a list, phrases between separators, spans, or what was put into a form."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from annotation.corpus.readers import columns
from annotation.corpus.readers.limits import MAX_KEYWORD, MAX_TEXT
from annotation.corpus.readers.options import ReadOptions
from annotation.corpus.readers.printed_lists import as_list
from annotation.corpus.readers.rows import BadRow, Layout, Row, shown
from annotation.corpus.readers.spans import SpanColumn, span_of
from annotation.corpus.readers.values import is_blank, is_flag_or_number, storable
from kwtweet.errors import InputError, unknown

# The first of these that a column uses is its separator. Not the ; of &amp; nor the , of 10,000.
_SEPARATORS = [
    re.compile(each)
    for each in (
        r"\n",
        r"[|｜]",
        r"(?<!&amp)(?<!&lt)(?<!&gt);|[；؛፤]",
        r"\t",
        r"(?<!\d)[,，،]|[,，،](?!\d{3})|[、､﹐﹑՝፣၊]",
    )
]
_SCORED = re.compile(r"(.+\D)(?:\(\d+\.\d+\)|: ?0\.\d+)\s*")
_KEYWORD_KEYS = ("keyword", "text", "keyphrase", "phrase", "term", "word")
_REMARK = re.compile("comment|note|remark|feedback|reason|expla")
_KEYWORD_BOX = re.compile(r"(?:answer)?(?:keyword|keyphrase|kw|span)s?\d*")


def separator_of(cells: Sequence[Any]) -> re.Pattern[str]:
    """The one that most cells use, or a rarer one that is used as well as commas."""
    written = [cell.strip() for cell in cells if isinstance(cell, str) and cell[:1] != "["]
    uses = [sum(1 for cell in written if pattern.search(cell)) for pattern in _SEPARATORS]
    return next(each for each, used in zip(_SEPARATORS, uses, strict=True) if 4 * used >= max(uses))


def occurs(keyword: str, text: Any) -> bool:
    return (
        isinstance(text, str)
        and 0 < len(keyword := keyword.strip()) <= len(text)
        and (keyword.casefold() in text.casefold())
    )


def share_occurring(cells: Sequence[tuple[Any, Any]]) -> float:
    """Of the phrases in these cells, the share that is part of the text beside them."""
    found = []
    for cell, text in cells:
        with suppress(BadRow):
            items = as_list(cell)
            if items is None:
                items = separator_of([cell]).split(cell) if isinstance(cell, str) else []
            for item in items[:20]:
                if span_of(item):
                    found.append(True)
                elif isinstance(phrase := _keyword(item, text), str) and phrase.strip():
                    is_part = occurs(phrase, text) and phrase != text and len(phrase) > 1
                    found.append(is_part and not is_flag_or_number(phrase))
    return sum(found) / len(found) if found else 0.0


class KeywordColumn:
    """What one cell leaves open, such as its separator, the first rows of its file settle."""

    def __init__(self, sample: Sequence[Row], options: ReadOptions, layout: Layout) -> None:
        self.sample = sample
        self.layout = layout
        self.separator = options.keyword_separator
        self.named = options.columns.get("keywords", "")
        self.spans = SpanColumn(sample, layout, is_named=bool(self.named))

    def read(self, row: Row) -> list[str]:
        """As typed and in order."""
        if "controls" in row:
            items = self._in_form(row)
        elif "keyword_parts" in row:
            items = [item for cell in row["keyword_parts"] for item in _in_part(cell)]
        else:
            items = self._in_cell(row.get("keywords"), row)
        if not _is_plain(items):
            items = [
                storable(each, "keyword", MAX_KEYWORD) for each in self._spelled_out(items, row)
            ]
        return list(filter(None, map(str.strip, items)))

    def _spelled_out(self, items: list[Any], row: Row) -> list[Any]:
        spans = [span_of(item) for item in items]
        cut = iter(self.spans.read([span for span in spans if span], row) if any(spans) else [])
        pairs = zip(items, spans, strict=True)
        return [next(cut) if span else _keyword(item, row.get("text")) for item, span in pairs]

    def _in_cell(self, cell: Any, row: Row) -> list[Any]:
        if cell is None:
            raise BadRow("There are no keywords. Write [] where none applies.")
        items = cell if type(cell) is list else as_list(cell)
        if items is not None:
            if len(items) == 2 and type(items[0]) is str and type(items[1]) is float:
                return items[:1]  # one keyword and its score
            return (
                [part for item in items for part in self._split(item)] if self.separator else items
            )
        cell = storable(cell, "list of keywords", MAX_TEXT)
        if is_blank(cell) and cell.strip() not in str(row.get("text") or "").split():  # R's NA
            return []
        separator = self.separator or row.get("separator")
        parts = cell.split(separator) if separator else self._usual_separator.split(cell)
        if _SCORED.fullmatch(parts[0]) and all(scored := list(map(_SCORED.fullmatch, parts))):
            return [found[1] for found in scored if found]
        return parts

    def _split(self, item: Any) -> list[Any]:
        return item.split(self.separator) if type(item) is str else [item]

    @cached_property
    def _usual_separator(self) -> re.Pattern[str]:
        cells = [row.get("keywords") for row in self.sample]
        forms = (row["controls"] for row in self.sample if "controls" in row)
        return separator_of(cells + [form[name] for form in forms for name in self._chosen(form)])

    def _in_form(self, row: Row) -> list[Any]:
        form, text, items = row["controls"], row.get("text"), []
        for name in self._chosen(form):
            entries = self._in_cell(form[name] or [], row)
            if isinstance(form[name], str) or self.separator:
                items += entries
            else:
                items += [part for entry in entries for part in _typed_together(entry, text)]
        return items

    def _chosen(self, form: dict[str, Any]) -> list[str]:
        usual = self._controls
        return [name for name in form if name in usual or self._is_meant(name, form[name])]

    def _is_meant(self, name: str, value: Any) -> bool:
        if self.named:
            return columns.squash(name) in map(columns.squash, self.named.split("+"))
        is_spans = isinstance(value, list) and any(isinstance(item, dict) for item in value)
        return is_spans or bool(_KEYWORD_BOX.fullmatch(columns.squash(name)))

    @cached_property
    def _controls(self) -> list[str]:
        """The controls of a form that hold keywords: by their name, or else by what is in them."""
        filled, meant = defaultdict(list), set()
        for row in self.sample:
            for name, value in row.get("controls", {}).items():
                filled[name].append((value, row.get("text")))
                if name not in meant and self._is_meant(name, value):
                    meant.add(name)
        self.layout.header = list(dict.fromkeys([*self.layout.header, *filled]))
        if self.named and filled and not meant:
            raise InputError(unknown("column", self.named, columns.listed(list(filled))))
        if not self.named:
            others = [name for name in filled.keys() - meant if not _REMARK.search(name.lower())]
            meant |= {name for name in others if share_occurring(filled[name]) >= 0.5}
            meant = meant or set(others if len(others) == 1 else [])
        if filled and not meant:
            raise InputError(columns.lacking(list(filled), columns.ANSWERS))
        if chosen := [name for name in filled if name in meant]:
            self.layout.columns["keywords"] = " + ".join(chosen)
        return chosen


def _is_plain(items: list[Any]) -> bool:
    """Most lists are, and one look at them all is much faster than one at each."""
    try:
        return len(together := "".join(items)) <= MAX_KEYWORD and together.isprintable()
    except TypeError:
        return False


def _in_part(cell: Any) -> list[Any]:
    items = as_list(cell)
    return [cell] if items is None else items


def _typed_together(entry: Any, text: Any) -> list[Any]:
    """People type several keywords into a box that is meant for one at a time."""
    if not isinstance(entry, str) or occurs(entry, text):
        return [entry]
    parts = separator_of([entry]).split(entry)
    return parts if any(occurs(part, text) for part in parts) else [entry]


def _keyword(item: Any, text: Any) -> Any:
    match item:
        case dict() if name := next(filter(item.__contains__, _KEYWORD_KEYS), None):
            return item[name]
        case [str(keyword)] | [str(keyword), int() | float()] | [int() | float(), str(keyword)]:
            return keyword
        case [str(), *_] if all(type(word) is str for word in item):
            if occurs(phrase := " ".join(item), text):  # a keyword's tokens
                return phrase
            if len(item) == 2 and is_flag_or_number(item[1]):  # numpy made text of the score
                return item[0]
        case bool():
            raise BadRow(f"{shown(item)} is not a keyword.")
    return item
