"""Texts that come as tokens, and keywords that come as a BIO tag for each token."""

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from annotation.corpus.readers.columns import squash
from annotation.corpus.readers.printed_lists import as_list
from annotation.corpus.readers.rows import BadRow, NumberedRows, Row, shown

# BIO, and the schemes that also mark a phrase's end (E, L) and a single token (S, U).
_TAG = re.compile(r"(?i)O|[BIESLU](?:[-_][\w.-]+)?")
_TOKEN_COLUMNS = ("token", "tokens", "word", "words", "form")
_SENTENCE_COLUMN = re.compile(r"(?:sentence|sent|doc|document|tweet|post)?(?:id|idx|no|number)?")


def from_token_lists(row: Row) -> Row:
    """A row whose text may be a list of tokens, beside a list of tags or of keywords."""
    text = row.get("text")
    if "tags" not in row and type(text) is str and text[:2] not in ("['", '["'):
        return row
    tokens = _strings(row.get("tokens", text))
    if words := _strings(text):
        row["text"] = " ".join(words)
    if not tokens or "keyword_parts" in row or "controls" in row:
        return row
    try:
        tags = as_list(row["keywords"] if "keywords" in row else row.get("tags")) or []
    except BadRow as error:
        return {"problem": error}
    is_tagged = all(isinstance(tag, str) and _TAG.fullmatch(tag) for tag in tags)
    if tags and all(type(tag) is int for tag in tags):
        return {"problem": "Its tags are numbers, whose meaning is not given. Write B, I and O."}
    if tags and is_tagged and len(tags) == len(tokens):
        row["keywords"] = tagged_phrases(tokens, tags)
    elif tags and is_tagged and (len(tags) > 1 or "keywords" not in row):
        return {"problem": f"It has {len(tokens)} tokens and {len(tags)} tags."}
    return row


def _strings(cell: Any) -> list[str] | None:
    with suppress(BadRow):
        if (items := as_list(cell)) and all(type(item) is str for item in items):
            return items
    return None


def tagged_phrases(tokens: Sequence[str], tags: Sequence[str]) -> list[str]:
    phrases, open_type = list[str](), None
    for token, tag in zip(tokens, tags, strict=True):
        place, its_type = tag[0].upper(), tag[2:]
        if place in "IEL" and open_type == its_type:
            phrases[-1] += f" {token}"
        elif place != "O":
            phrases.append(token)
        open_type = its_type if place in "BI" else None
    return list(dict.fromkeys(phrases))


def tag_separator(head: str) -> str | None:
    """What stands between a token and its tag, if this is a file with one token a line."""
    lines = [line for line in head.split("\n")[:60] if line.strip(" \t,;|") and line[:2] != "# "]
    for separator in "\t ,;|":
        rows = [_cells(line, separator) for line in lines]
        tagged = [row for row in rows if _is_tagged(row) and " " not in row[-2]]
        places = {row[-1][0].upper() for row in tagged}
        is_regular = separator != " " or len(set(map(len, tagged))) == 1
        if (
            len(tagged) >= max(2, len(rows) - 3, 0.6 * len(rows))
            and is_regular
            and ("O" in places or {"B", "I"} <= places)
        ):
            return separator
    return None


def tagged_rows(lines: Iterable[str], separator: str) -> NumberedRows:
    """A post ends at an empty line, or where a column of sentence numbers changes."""
    token_at, sentence_at, sentence, has_begun = 0, None, "", False
    first, tokens, tags, problem = 0, list[str](), list[str](), ""

    def post() -> Row:
        if problem:
            return {"problem": problem}
        return {"text": " ".join(tokens), "keywords": tagged_phrases(tokens, tags)}

    for number, line in enumerate(lines, 1):
        cells = _cells(line, separator)
        is_break = not any(cells) or cells[0] == "-DOCSTART-"
        if not (is_break or (_is_tagged(cells) and len(cells) > token_at + 1)):
            names = [squash(cell) for cell in cells]
            if has_begun and line[:2] != "# ":
                problem = problem or f"Line {number}, {shown(line.strip())}, has no B, I or O tag."
                first = first or number
            elif found := [at for at, name in enumerate(names) if name in _TOKEN_COLUMNS]:
                token_at = found[0]
                before = [
                    at
                    for at in range(token_at)
                    if names[at] and _SENTENCE_COLUMN.fullmatch(names[at])
                ]
                sentence_at = before[0] if before else None
            continue
        is_next = (
            not is_break and sentence_at is not None and cells[sentence_at] not in ("", sentence)
        )
        if first and (is_break or is_next):
            yield first, post()
            first, tokens, tags, problem = 0, [], [], ""
        if not is_break:
            sentence = cells[sentence_at] if is_next and sentence_at is not None else sentence
            first, has_begun = first or number, True
            tokens.append(cells[token_at] or separator)
            tags.append(cells[-1])
    if first:
        yield first, post()


def _cells(line: str, separator: str) -> list[str]:
    if separator in "\t ":
        cells = line.split(separator.strip(" ") or None)
    else:
        cells = next(csv.reader([line[:1000]], delimiter=separator), [])
    return [cell.strip() for cell in cells]


def _is_tagged(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and _TAG.fullmatch(cells[-1]) is not None
