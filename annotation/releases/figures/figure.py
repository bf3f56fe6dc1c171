from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any


class MissingData(Exception):
    """The data set has nothing to draw the figure from. The message says what it lacks."""


@dataclass(frozen=True)
class DataFigure:
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    draw: Callable[[], bytes]
    caption: str
    facts: dict[str, Any] = field(default_factory=dict)  # what the rows do not hold
