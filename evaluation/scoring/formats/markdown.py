import re

from evaluation.scoring.paragraph import methods_paragraph
from evaluation.scoring.report import Report
from evaluation.scoring.tables import Table, all_tables, with_mark
from kwtweet.signature import one_line
from kwtweet.text.terminal import printable


def document(report: Report) -> str:
    blocks = [f"# {report.title}", *map(escape, [methods_paragraph(report), *report.warnings])]
    blocks += [f"## {each.title}\n\n{table(each)}" for each in all_tables(report)]
    return "\n\n".join([*blocks, escape(one_line(report.signature))]) + "\n"


def table(table: Table) -> str:
    rows = [
        map(escape, table.header),
        ["---"] * len(table.header),
        *([escape(name), *map(with_mark, cells)] for name, cells in table.rows),
    ]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([*lines, "", escape(table.note)]).rstrip()


def escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<|&~$]", r"\\\g<0>", printable(" ".join(text.split())))
