"""Turn one part's rows into records."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from annotation.corpus.readers import ids
from annotation.corpus.readers.dates import Dates
from annotation.corpus.readers.keywords import as_list, read_keywords, separator_of
from annotation.corpus.readers.limits import MAX_TEXT
from annotation.corpus.readers.options import ReadOptions
from annotation.corpus.readers.records import AnswerRecord, KeywordRecord, LabelRecord, PostRecord
from annotation.corpus.readers.rows import BadRow, Damaged, Part, Row, shown
from annotation.corpus.readers.values import (
    is_blank,
    is_yes,
    read_count,
    read_label,
    read_name,
    read_text,
    read_weight,
    storable,
)
from kwtweet.errors import InputError
from kwtweet.tables import VERSION

_NETWORK = re.compile(rf"{ids.X}|{ids.BLUESKY}|{ids.MASTODON}(?::[\w.:-]{{1,255}})?")
_SAMPLE = 1000


class Cells:
    """What one cell leaves open, such as the order of a date, the rest of its column settles."""

    def __init__(self, part: Part, options: ReadOptions) -> None:
        self.part = part
        self.options = options
        self.dates = Dates(options, lambda: self._column("created_at"))

    def post(self, row: Row, line: int) -> PostRecord:
        post = self._post(row, line)
        if post.text or post.network:
            return post
        # An id that no network knows is taken without a text only where that is clearly meant.
        is_meant = row.keys() <= {"id"} or row.keys() & {"version", "is_exact_id", "left_out"}
        if not (is_meant or self.options.columns.get("text") == ""):
            raise BadRow("The text is empty." if "text" in row else "There is no text column.")
        return post

    def keywords(self, row: Row, line: int) -> KeywordRecord:
        if row.get("keywords") is None:
            raise BadRow("There are no keywords. Write [] where none applies.")
        items = as_list(row["keywords"])
        if items is None:
            cell = storable(row["keywords"], "list of keywords", MAX_TEXT)
            separator = self.options.keyword_separator or row.get("separator")
            if re.match(r"\s*\[\s*['\"]", cell):
                raise BadRow(f"The list of keywords {shown(cell)} lacks a quote or a bracket.")
            items = cell.split(separator) if separator else self._separator.split(cell)
        post, keywords = self._post(row, line), read_keywords(items, row.get("text"))
        return KeywordRecord(post, keywords, is_model=is_yes(row.get("is_model")))

    def answer(self, row: Row, line: int) -> AnswerRecord:
        if is_yes(row.get("is_left_out")):
            raise BadRow("It is a surplus, check or pilot answer, which would count if imported.")
        named = read_name(row.get("annotator"), "annotator") or self.options.annotator
        annotator = read_name(named or row.get("file_owner"), "annotator")
        if not annotator:
            raise BadRow("It names no annotator. Add an annotator column, or give --annotator.")
        record = self.keywords(row, line)
        return AnswerRecord(record.post, annotator, record.keywords, record.is_model)

    def label(self, row: Row, line: int) -> LabelRecord:
        if is_blank(row.get("label")):
            raise BadRow("The label is empty.")
        try:
            post = self._post(row, line)
        except ids.RuinedId:  # labels are made in spreadsheets, and are never joined on their ids
            post = self._post({field: cell for field, cell in row.items() if field != "id"}, line)
        if not post.text:
            raise BadRow("There is no text.")
        return LabelRecord(post, read_label(row["label"]), read_weight(row.get("weight")))

    def _post(self, row: Row, line: int) -> PostRecord:
        get = row.get
        is_ours = "version" in row and _is_our_export(row["version"])
        post_id, network = self._identify(row, is_ours)
        text = read_text(get("text"), is_ours or "is_plain" in row)
        author = read_name(get("author"), "author").removeprefix("@") if "author" in row else ""
        created_at = self.dates.read(row["created_at"]) if "created_at" in row else None
        if not post_id:
            if not text or "id" in row:
                raise BadRow("The id is empty." if "id" in row else "There is no id and no text.")
            post_id = ids.derive_id(text, author, created_at)
        return PostRecord(
            post_id,
            text,
            author,
            read_count(row["followers"]) if "followers" in row else None,
            created_at,
            _language(row["language"]) if "language" in row else "",
            _is_repost(row) or (text.startswith("RT @") and not (is_ours and "is_repost" in row)),
            ids.network_of(post_id, created_at) if network is None else network,
            self.part.name,
            line,
        )

    def _identify(self, row: Row, is_ours: bool) -> tuple[str, str | None]:
        """The id, and its network if the row says which."""
        value: Any = row.get("id")
        stated = row.get("network")
        linked = ids.in_link(row["url"]) if "url" in row else None
        try:
            is_exact = (is_ours or "is_exact_id" in row) and type(value) is str
            is_exact = is_exact and not (is_ours and "E+" in value)  # saved from a spreadsheet
            post_id = ids.check_id(value) if is_exact else ids.read_id(value)
            if post_id[-2:] == "00" and ids.ends_in_rounding(post_id) and self._ids_are_rounded:
                raise ids.RuinedId(post_id)
        except ids.RuinedId:
            if not linked:
                raise
            post_id = ""
        if not post_id:
            return (ids.check_id(linked[0]), linked[1]) if linked else ("", "")
        if "/" in post_id and not is_exact and (inside := ids.in_link(post_id)):
            return inside
        if isinstance(stated, str) and (_NETWORK.fullmatch(stated) or (is_ours and not stated)):
            return post_id, stated
        return post_id, linked[1] if linked and linked[0] == post_id else None

    def _column(self, field: str) -> Iterator[Any]:
        with suppress(Damaged):
            yield from (row.get(field) for _, row in self.part.rows())

    @cached_property
    def _separator(self) -> re.Pattern[str]:
        return separator_of(islice(self._column("keywords"), _SAMPLE))

    @cached_property
    def _ids_are_rounded(self) -> bool:
        """One real id in a hundred ends in zeros. When all of them do, they are not real."""
        long = set()
        for value in islice(self._column("id"), _SAMPLE):
            with suppress(BadRow):
                if ids.is_long_number(post_id := ids.read_id(value)):
                    if not ids.ends_in_rounding(post_id):
                        return False
                    long.add(post_id)
        return len(long) >= 3


def _is_our_export(version: Any) -> bool:
    if version in (VERSION, str(VERSION)):
        return True
    if is_blank(version):  # a row added by hand
        return False
    raise InputError(
        f"Its format, {shown(version)}, is that of a newer KWTweet. Upgrade to read it."
    )


def _language(value: Any) -> str:
    return "" if is_blank(value) else read_name(value, "language")[:20]


def _is_repost(row: Row) -> bool:
    if flag := row.get("is_repost"):
        return flag == "retweet" or is_yes(flag)
    return "repost_of" in row and not is_blank(row["repost_of"])
