"""Texts that are worked on together, and the stages that methods share."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Batch:
    texts: Sequence[str]
    language: str = "en"
    seed: int = 0
    spacy_model: str = ""
    _stages: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def shared(self, stage: Callable[..., T], *arguments: Hashable) -> T:
        """`stage(self, *arguments)`, worked out once however many methods ask for it."""
        key = (stage, *arguments)
        if key not in self._stages:
            self._stages[key] = stage(self, *arguments)
        return self._stages[key]

    def subset(self, indices: Iterable[int]) -> Self:
        return replace(self, texts=[self.texts[index] for index in indices])
