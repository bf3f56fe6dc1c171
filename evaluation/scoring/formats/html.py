"""One page with its charts inside it. The site shows the same tables."""

from base64 import b64encode
from collections.abc import Mapping
from html import escape

from evaluation.scoring.tables import Cell, Document, Score, Table

_MEANINGS = {"▲": "better", "△": "better", "▼": "worse", "▽": "worse"}
_STYLE = """
:root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif; }
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h2 { margin-top: 2.5rem; font-size: 1.15rem; }
img { max-width: 100%; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .9rem .35rem 0; border-bottom: 1px solid #8884; text-align: left; }
tbody th { font-weight: 400; }
.table { overflow-x: auto; }
.number { text-align: right; white-space: nowrap; }
.significance { display: inline-block; width: 1.4em; margin-right: -.6em; font-size: .75em; }
.better { color: light-dark(#17663a, #7fd6a0); }
.worse, .warning { color: light-dark(#a62a21, #ff9e94); }
"""


def document(document: Document) -> str:
    body = [f"<h1>{document.title}</h1>", *(f"<p>{escape(p)}</p>" for p in document.paragraphs)]
    body += [f'<p class="warning">{escape(warning)}</p>' for warning in document.warnings]
    for each in document.tables:
        body += [f"<h2>{escape(each.title)}</h2>", noted_table(each)]
        if each.chart:
            source = f"data:image/svg+xml;base64,{b64encode(each.chart('svg')).decode()}"
            body.append(f'<img src="{source}" alt="The table above as a chart">')
    body += [f"<p><small><code>{escape(each)}</code></small></p>" for each in document.signatures]
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{document.title}</title>\n<style>{_STYLE}</style>\n"
        + "\n".join(body)
        + "\n</html>\n"
    )


def noted_table(each: Table) -> str:
    return f"{table(each)}\n<p><small>{escape(each.full_note)}</small></p>"


def table(table: Table, links: Mapping[str, str] | None = None) -> str:
    """`links` has the address of each method that has a page."""

    def label(name: str) -> str:
        url = table.header[0] == "Method" and (links or {}).get(name)
        text = f"<bdi>{escape(name)}</bdi>"
        return f'<a href="{escape(url)}">{text}</a>' if url else text

    first, *others = map(escape, table.header)
    head = f"<th>{first}</th>" + "".join(
        f'<th class="number"><bdi>{name}</bdi></th>' for name in others
    )
    rows = "\n".join(
        f'<tr><th scope="row">{label(name)}</th>{"".join(map(_cell, cells))}</tr>'
        for name, cells in table.rows
    )
    return (
        f'<div class="table" tabindex="0" role="region" aria-label="{escape(table.title)}">'
        f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{rows}\n</tbody></table></div>"
    )


def _cell(cell: Cell) -> str:
    mark = ""
    if isinstance(cell, Score) and cell.mark is not None:
        title = "" if cell.p is None else f' title="p = {cell.p:.2g}"'
        mark = (
            f'<span class="significance {_MEANINGS.get(cell.mark, "")}"{title}>{cell.mark}</span>'
        )
    return f'<td class="number">{cell}{mark}</td>'
