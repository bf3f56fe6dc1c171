"""Files of ids or links, with at most a row number or a score beside each."""

import re
from collections.abc import Iterable

from annotation.corpus.readers.ids import X, in_link, looks_like_id
from annotation.corpus.readers.rows import NumberedRows, shown
from annotation.corpus.readers.values import is_blank, is_flag_or_number

_TOKEN = re.compile(r"\d[.,]\d+[eE]\+\d+|[^\s,;|\"'\[\]()]+")
_RUNS_ON = re.compile(
    r"\s*\[\d+\]\s|.*,\s*$", re.DOTALL
)  # as R prints a vector, or a script a list
_SMALL = re.compile(r"[eE]\+?0?[0-9]$")  # a score with an exponent, not a rounded id
_MOST_COLUMNS = 3


def ids_in(line: str) -> list[str]:
    """Empty if the line holds a word too."""
    if looks_like_id(whole := line.strip()) and not whole.endswith(",0"):
        return [whole]
    by_size: dict[bool, list[str]] = {True: [], False: []}
    for found in _TOKEN.finditer(whole):
        token = found[0]
        if (len(token) > 8 or "+" in token) and not _SMALL.search(token) and looks_like_id(token):
            by_size[len(token) > 14 or not token.isdigit()].append(token)
        elif not (is_flag_or_number(token.removesuffix(".")) or is_blank(token)):
            return []
    return by_size[True] or by_size[False]


def id_rows(lines: Iterable[str], is_one_line: bool) -> NumberedRows:
    has_begun = False
    for number, line in enumerate(lines, 1):
        ids = ids_in(line)
        is_one_line |= len(ids) > _MOST_COLUMNS  # of ids that are wrapped, the last line is short
        if len(ids) > 1 and not (is_one_line or _RUNS_ON.match(line)):
            problem = (
                "It has several long numbers. If the first is the post's id, say so with "
                "--no-header --column id=1"
            )
            yield number, {"problem": problem}
        elif ids:
            has_begun = True
            for each in ids:
                yield number, {"url": each} if in_link(each) else {"id": each, "network": X}
        elif (
            (has_begun or re.search(r"\d{9}", line))
            and (cell := line.strip(" \t\n,;|"))
            and cell[0] != "#"
        ):
            yield number, {"problem": f"{shown(cell)} is neither a post's id nor a link to one."}
