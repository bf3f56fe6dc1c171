"""The file that holds a saved query. A selection's JSON report is one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import orjson

from evaluation.queries.search.terms import parse_query
from kwtweet.errors import InputError

FORMAT_VERSION = 1


def saved_query(terms: Sequence[str], anchor: str) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, "terms": list(terms), "anchor": anchor}


def read_saved_query(path: Path) -> tuple[list[str], str]:
    """Its terms and its anchor."""
    try:
        saved = orjson.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path.name} is not a saved query, as it is not JSON: {error}") from None
    match saved:
        case {"format_version": int(version)} if version > FORMAT_VERSION:
            raise InputError(f"{path.name} was saved by a newer KWTweet. Upgrade to read it.")
        case {"terms": list(terms)} if all(isinstance(term, str) for term in terms):
            return parse_query(terms), str(saved.get("anchor") or "")
    raise InputError(
        f'{path.name} is not a saved query: it needs a list of "terms", '
        "as `query select --output` writes."
    )
