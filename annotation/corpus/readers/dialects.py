"""What the tables of particular tools need beyond their column names."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from annotation.corpus.readers.columns import ANSWERS, Kind
from annotation.corpus.readers.ids import X
from annotation.corpus.readers.rows import NOT_PUBLIC, UNLABELLED, Layout, Row
from annotation.corpus.readers.values import is_yes
from kwtweet.tables import undefuse

Adjustment = Callable[[Row], Row]


def adjustments(
    names: Sequence[str], places: Mapping[str, int], kind: Kind, layout: Layout
) -> list[Adjustment]:
    steps: list[Adjustment] = []
    if "version" in places and layout.format == "CSV":
        steps.append(_our_csv)
    if "day" in places:
        steps.append(_date_and_time)
    if layout.format == "CSV" and {"referenced_tweets.retweeted.id", "__twarc.version"} & set(
        names
    ):
        steps.append(_twarc)
    if list(names[:4]) == ["polarity", "id", "date", "query"]:
        steps.append(lambda row: row | {"network": X})
    if kind is ANSWERS and "Comments" in names and "annotator" not in places:
        steps.append(_doccano)
    if kind is ANSWERS and {"annotation_id", "annotator"} <= set(names):
        steps.append(_label_studio)
    if "protected" in places or "visibility" in places:
        steps.append(_only_public)
    return steps


def _our_csv(row: Row) -> Row:
    return {field: undefuse(cell) if isinstance(cell, str) else cell for field, cell in row.items()}


def _date_and_time(row: Row) -> Row:
    """Twint and many spreadsheets keep the day, the time and the zone apart."""
    day = row["day"].date() if isinstance(row["day"], datetime) else row["day"]
    if day and ":" not in str(day) and ":" in str(row["time"]):
        row["created_at"] = f"{day} {row['time']} {_zone(str(row.get('zone') or ''))}".strip()
    return row


def _zone(cell: str) -> str:
    """A spreadsheet turns +0100 into 100, and Windows spells PDT out."""
    if number := re.fullmatch(r"([+-]?[0-9]{1,4})(?:\.0)?", cell.strip()):
        offset = int(number[1])
        return f"{offset * 100 if abs(offset) <= 14 else offset:+05}"
    return "".join(word[0] for word in cell.split()) if cell.endswith(" Time") else cell


def _twarc(row: Row) -> Row:
    """It writes line breaks as a backslash and an n, and a repost without its "RT"."""
    text = (row.get("text") or "").replace("\\n", "\n")
    if row.get("repost_of") and row.get("reposted_author") and not text.startswith("RT @"):
        text = f"RT @{row['reposted_author']}: {text}"
    return row | {"text": text, "network": X}


def _doccano(row: Row) -> Row:
    """Each person's file lists every post, labelled or not, with # between a CSV cell's labels."""
    return row | {"separator": "#", "is_doccano": True} if row.get("keywords") else UNLABELLED


def _label_studio(row: Row) -> Row:
    """In its flat exports the date is the answer's, and each control has a column of its own."""
    if not row.get("annotator"):
        return UNLABELLED
    if not row.get("keywords"):
        return {"problem": "The keywords are empty, or in another column. Export as JSON instead."}
    return {field: cell for field, cell in row.items() if field != "created_at"}


def _only_public(row: Row) -> Row:
    if is_yes(row.get("protected")):
        return NOT_PUBLIC | {field: row[field] for field in ("id", "network") if field in row}
    return NOT_PUBLIC if row.get("visibility") in ("private", "direct") else row
