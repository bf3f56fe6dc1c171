"""Answers as doccano, Label Studio, Prodigy and Mechanical Turk export them.

The last three save a form. Their rows carry all its controls, and `keywords.py` chooses among them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import orjson

from annotation.corpus.readers import columns
from annotation.corpus.readers.columns import ANSWERS, Kind, squash
from annotation.corpus.readers.dialects import Adjustment
from annotation.corpus.readers.rows import DECLINED, NOT_COUNTED, UNLABELLED, Layout, Row, dig
from annotation.corpus.readers.values import is_blank, is_yes
from kwtweet.errors import InputError

_PRODIGY = {"_task_hash", "_input_hash", "_view_id", "_session_id", "_annotator_id", "spans"}
_LABEL_COLUMNS = ("label", "labels", "entities")


@dataclass
class Form:
    """The places of a tool's controls, and of the other fields that `adjust` needs."""

    name: str
    controls: list[int]
    fields: dict[str, int]
    adjust: Adjustment


def form_of(header: Sequence[str], chosen: Mapping[str, str]) -> Form | None:
    names = [name.lower() for name in header]
    named = []
    with suppress(InputError):  # it may be inside a cell, or in other rows only
        named = columns.find_columns(header, chosen.get("keywords", ""))

    def places(**wanted: str) -> dict[str, int]:
        found = {field: columns.find_column(header, name) for field, name in wanted.items()}
        return {field: at for field, at in found.items() if at is not None}

    if columns.is_mturk(header):
        # A task of several posts numbers them: Input.text2 goes with Answer.keywords2.
        number = re.search(r"\d*$", chosen.get("text", "").lstrip("0123456789"))
        ending = number[0] if number else ""
        controls = [
            at for at, name in enumerate(names) if re.fullmatch(rf"answer[._ ].*{ending}", name)
        ]
        fields = places(status="assignmentstatus", reason_to_reject="reject")
        return Form("Mechanical Turk", named or controls, fields, _mturk)
    if "answer" in names and not _PRODIGY.isdisjoint(names):
        boxes = (
            "spans",
            "user_input",
            "accept",
            *(() if "tokens" in names else ("keywords", "keyphrases")),
        )
        controls = [at for at, name in enumerate(names) if name in boxes]
        fields = places(verdict="answer", session="_session_id")
        return Form("Prodigy", named or controls, fields, _prodigy)
    return None


def _mturk(row: Row) -> Row:
    if str(row.get("status")).strip().lower() == "rejected" or row.get("reason_to_reject"):
        return DECLINED
    form = {}
    for name, cell in row["controls"].items():
        form[name] = cell
        if squash(name) == "answertaskanswers":  # a crowd-form puts all its boxes in one cell
            with suppress(LookupError, TypeError, ValueError):
                form |= dict(orjson.loads(cell)[0])
                del form[name]
    return row | {"controls": form}


def _prodigy(row: Row) -> Row:
    if str(row["verdict"]).strip().lower() != "accept":
        return DECLINED
    if isinstance(spans := row["controls"].get("spans"), list):  # each can have its own verdict
        kept = [span for span in spans if dig(span, "answer") in (None, "accept")]
        row["controls"]["spans"] = kept
    annotator = row.get("session") if is_blank(row.get("annotator")) else row["annotator"]
    return row | {"annotator": annotator, "counts_in_browser": False}


def adjustments(
    header: Sequence[str], places: Mapping[str, int], kind: Kind, layout: Layout
) -> list[Adjustment]:
    """For the exports that have one column of keywords."""
    names, steps = [name.lower() for name in header], list[Adjustment]()
    column = names[places["keywords"]] if "keywords" in places else ""
    if "annotator" not in places and column in _LABEL_COLUMNS:
        if "comments" in names or ("id" in names and layout.format in ("JSON", "doccano")):
            layout.format = "doccano"
            steps.append(_doccano)
    elif {"annotation_id", "annotator"} <= set(names):
        layout.format = "Label Studio"
        steps.append(_flat_label_studio)
    if column == "answer":
        steps.append(_bare_prodigy)
    if "is_left_out" in places and kind is not ANSWERS:
        steps.append(lambda row: NOT_COUNTED if is_yes(row["is_left_out"]) else row)
    return steps


def _doccano(row: Row) -> Row:
    """Each person's file lists every post, labelled or not, with # between a CSV cell's labels."""
    if not row.get("keywords") or row["keywords"] == "[]":
        return UNLABELLED
    return row | {"separator": "#", "is_doccano": True, "counts_in_browser": True}


def _flat_label_studio(row: Row) -> Row:
    """The date is the answer's, and each control has a column of its own."""
    if not row.get("annotator"):
        return UNLABELLED
    if not row.get("keywords"):
        return {"problem": "The keywords are empty, or in another column. Export as JSON instead."}
    return {field: cell for field, cell in row.items() if field != "created_at"} | {
        "counts_in_browser": False
    }


def _bare_prodigy(row: Row) -> Row:
    """A task with no span, from which the hashes were taken out."""
    if row.get("keywords") in ("ignore", "reject"):
        return DECLINED
    return row | {"keywords": []} if row.get("keywords") == "accept" else row


def label_studio_answers(task: dict[str, Any], post: Row) -> Iterator[Row]:
    given = task["annotations"] if "annotations" in task else task["completions"]
    given = [each for each in given if not each.get("was_cancelled")]
    if not given:
        yield UNLABELLED
    for annotation in given:
        person = annotation.get("completed_by")
        if isinstance(person, dict):
            person = person.get("email") or person.get("id")
        form = defaultdict[str, list[Any]](list)
        for result in annotation["result"]:
            name, typed = str(result.get("from_name") or "keywords"), dig(result, "value", "text")
            if isinstance(typed, list):
                form[name] += typed
            elif typed or dig(result, "value", "end"):
                form[name].append(result["value"])
        if annotation["result"] and not form:
            yield {"problem": "The annotation holds no text area and no marked span."}
        else:
            yield post | {
                "annotator": person,
                "controls": dict(form),
                "task": task.get("id"),
                "counts_in_browser": False,
            }


def doccano_answers(spans: list[dict[str, Any]], post: Row) -> Iterator[Row]:
    """Before version 1.4, one list held everybody's spans."""
    if not spans:
        yield UNLABELLED
    by_person = defaultdict(list)
    for span in spans:
        by_person[span.get("user")].append(span)
    for person, own in by_person.items():
        yield post | {
            "annotator": person,
            "controls": {"annotations": own},
            "counts_in_browser": True,
        }
