import re

from evaluation.scoring.tables import Document, Table, with_mark
from kwtweet.text.terminal import printable


def document(document: Document) -> str:
    blocks = [f"# {document.title}", *map(escape, [*document.paragraphs, *document.warnings])]
    blocks += [f"## {escape(each.title)}\n\n{table(each)}" for each in document.tables]
    return "\n\n".join([*blocks, *map(escape, document.signatures)]) + "\n"


def table(table: Table) -> str:
    rows = [
        map(escape, table.header),
        ["---"] * len(table.header),
        *([escape(name), *map(with_mark, cells)] for name, cells in table.rows),
    ]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([*lines, "", escape(table.full_note)]).rstrip()


def escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<|&~$]", r"\\\g<0>", printable(" ".join(text.split())))
