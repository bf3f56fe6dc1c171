"""Files of ids or links, with at most a row number or a score beside each."""

import re
from collections.abc import Iterable, Sequence

from annotation.corpus.readers.ids import X, in_link, looks_like_id
from annotation.corpus.readers.rows import NumberedRows, shown
from annotation.corpus.readers.values import is_blank, is_flag_or_number

_TOKEN = re.compile(r"\d[.,]\d+[eE]\+\d+|[^\s,;|\"'\[\]()]+")
_RUNS_ON = re.compile(
    r"\s*\[\d+\]\s|.*,\s*$", re.DOTALL
)  # as R prints a vector, or a script a list
_SMALL = re.compile(r"[eE]\+?0?[0-9]$")  # a score with an exponent, not a rounded id
_TITLE_LINES = 4
_NO_TITLE = re.compile(r"\d{9}")
_OF_ACCOUNTS = re.compile(r"(?i)(?:user|author|account|follower)s?[_. ]?id")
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


def lists_posts(lines: Sequence[str], has_header: bool) -> bool:
    """Whether a file that starts with these lines is mostly ids, and not those of accounts."""
    count = sum(1 for line in lines if ids_in(line))
    return count > 0 and 2 * count >= len(lines) - has_header and not _OF_ACCOUNTS.search(lines[0])


def id_rows(lines: Iterable[str], is_one_line: bool) -> NumberedRows:
    in_title = True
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
            in_title = False
            for each in ids:
                yield number, {"url": each} if in_link(each) else {"id": each, "network": X}
        elif (cell := line.strip(" \t\n,;|")) and cell[0] != "#":
            if in_title and number <= _TITLE_LINES and not _NO_TITLE.search(cell):
                continue
            yield number, {"problem": f"{shown(cell)} is neither a post's id nor a link to one."}
