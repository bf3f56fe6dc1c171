"""What the tables of particular collection tools need beyond their column names."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any

from annotation.corpus.readers.columns import squash
from annotation.corpus.readers.ids import BLUESKY, X, in_link
from annotation.corpus.readers.rows import NOT_PUBLIC, Layout, Row
from annotation.corpus.readers.values import is_blank, is_yes
from kwtweet.tables import undefuse

Adjustment = Callable[[Row], Row]

_INSTANT = re.compile(r"\d{10}(?:\d{3})?(?:\.0)?|.*\d:\d\d.*(?:Z|[+-]\d\d:?\d\d)")
_R_ESCAPE = re.compile(r"<U\+((?:000[0-9A-F])?[0-9A-F]{4})>")


def adjustments(
    header: Sequence[str], places: Mapping[str, int], layout: Layout
) -> list[Adjustment]:
    names, steps = list(map(squash, header)), list[Adjustment]()
    if "version" in places and layout.format == "CSV":
        steps.append(_our_csv)
    if "day" in places:
        steps.append(_date_and_time)
    if "uri" in places:
        steps.append(_bluesky_uri)
    if layout.format == "CSV" and {"referencedtweetsretweetedid", "twarcversion"} & set(names):
        steps.append(_twarc)
    if {"statusid", "screenname"} <= set(names) and "network" not in places:
        steps.append(_rtweet)
    if "original_author" in places and "text" in places:
        steps.append(_repost)
    if names[:4] == ["polarity", "id", "date", "query"]:
        steps.append(lambda row: row | {"network": X})
    if "protected" in places or "visibility" in places:
        steps.append(_only_public)
    return steps


def _our_csv(value: Any) -> Any:
    if isinstance(value, dict):
        return {field: _our_csv(cell) for field, cell in value.items()}
    return undefuse(value) if isinstance(value, str) else value


def _date_and_time(row: Row) -> Row:
    """Twint and many spreadsheets keep the day, the time and the zone apart."""
    day = row["day"].date() if isinstance(row["day"], datetime) else row["day"]
    is_exact = _INSTANT.fullmatch(str(row.get("created_at")).strip()[:80])
    if day and ":" not in str(day) and ":" in str(row["time"]) and not is_exact:
        row["created_at"] = f"{day} {row['time']} {_zone(str(row.get('zone') or ''))}".strip()
    return row


def _zone(cell: str) -> str:
    """A spreadsheet turns +0100 into 100, and Windows spells PDT out."""
    if number := re.fullmatch(r"([+-]?[0-9]{1,4})(?:\.0)?", cell.strip()):
        offset = int(number[1])
        return f"{offset * 100 if abs(offset) <= 14 else offset:+05}"
    return "".join(word[0] for word in cell.split()) if cell.endswith(" Time") else cell


def _bluesky_uri(row: Row) -> Row:
    """A link names the author's handle, and would make a second post of one that is known."""
    if (linked := in_link(row["uri"])) and linked[1] == BLUESKY:
        return row | {"id": linked[0], "is_plain": True}
    return row


def _twarc(row: Row) -> Row:
    """It writes line breaks as a backslash and an n."""
    return row | {"text": (row.get("text") or "").replace("\\n", "\n"), "network": X}


def _rtweet(row: Row) -> Row:
    """It puts an x before ids, and R on Windows spells out what the code page lacks."""
    if short := re.fullmatch(r"[xX]([0-9]+)", str(row.get("id"))):
        row |= {"id": short[1], "network": X}
    if isinstance(text := row.get("text"), str) and "<U+" in text:
        row["text"] = _R_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return row


def _repost(row: Row) -> Row:
    """twarc and rtweet write a repost without its "RT"."""
    author, text = row["original_author"], row["text"]
    if not is_blank(author) and isinstance(text, str) and text and not text.startswith("RT @"):
        row["text"] = f"RT @{author}: {text}"
    return row


def _only_public(row: Row) -> Row:
    if is_yes(row.get("protected")):
        return NOT_PUBLIC | {field: row[field] for field in ("id", "network") if field in row}
    return NOT_PUBLIC if row.get("visibility") in ("private", "direct") else row
