"""Word clouds as plain text in several sizes, which reads well in any script."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import TypedDict

from kwtweet import charts

SIZES = 5
_PANEL, _COLUMNS, _MARGIN = 340, 3, 16


class Word(TypedDict):
    text: str
    size: int  # from 1 to SIZES


def cloud(weights: Mapping[str, float]) -> list[Word]:
    """The heaviest word in the middle, and lighter ones towards either end."""
    ranked = sorted(weights, key=lambda text: -weights[text])
    low, high = min(weights.values(), default=0), max(weights.values(), default=0)

    def size(text: str) -> int:
        steps = SIZES - 1  # a difference of one is one step at most
        return 1 + round((weights[text] - low) * steps / max(high - low, steps)) + (high == low)

    return [Word(text=text, size=size(text)) for text in ranked[1::2][::-1] + ranked[::2]]


def draw_clouds(clouds: Sequence[tuple[str, list[Word]]]) -> bytes:
    """Titled clouds in a grid, as SVG."""
    texts, top = [], 0.0
    for first in range(0, len(clouds), _COLUMNS):
        bottom = top
        for column, (title, words) in enumerate(clouds[first : first + _COLUMNS]):
            middle, y = (column + 0.5) * _PANEL, top + 2 * _MARGIN
            texts.append(_text(charts.label(title), middle, y, 13, charts.TEXT))
            for line in _lines(words):
                y += 1.3 * max(points for _, points, _ in line)
                x = middle - sum(width for _, _, width in line) / 2
                for text, points, width in line:
                    texts.append(_text(text, x + width / 2, y, points, charts.COLOURS[0]))
                    x += width
            bottom = max(bottom, y + _MARGIN)
        top = bottom
    width = _PANEL * min(len(clouds), _COLUMNS)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {top:.0f}" '
        f'font-family="sans-serif" text-anchor="middle">'
        f"<style>{charts.browser_rules()}</style>{''.join(texts)}</svg>"
    ).encode()


def _lines(words: list[Word]) -> Iterator[list[tuple[str, float, float]]]:
    """Each word's text, font size and width. The viewer picks the font, so widths are generous."""
    line: list[tuple[str, float, float]] = []
    room = _PANEL - _MARGIN
    for word in words:
        text = charts.label(word["text"])
        ems = 0.8 + sum(map(_ems, text))
        points = min(8 + 3.5 * word["size"], room / ems)
        if line and sum(width for _, _, width in line) + ems * points > room:
            yield line
            line = []
        line.append((text, points, ems * points))
    if line:
        yield line


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.2
    return 0.75 if character.isupper() or character in "#@mw" else 0.58


def _text(text: str, x: float, y: float, points: float, colour: str) -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" font-size="{points:.0f}"'
    return f'<text {place} style="fill: {colour}">{escape(text)}</text>'
