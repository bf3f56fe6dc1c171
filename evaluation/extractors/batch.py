"""Texts that are worked on together, and the stages that methods share."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Batch:
    texts: Sequence[str]
    language: str = "en"  # of the set as a whole
    seed: int = 0
    spacy_model: str = ""
    languages: Sequence[str] = ()  # of each text, in a mixed set
    _stages: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def shared(self, stage: Callable[..., T], *arguments: Hashable) -> T:
        """`stage(self, *arguments)`, worked out once however many methods ask for it."""
        key = (stage, *arguments)
        if key not in self._stages:
            self._stages[key] = stage(self, *arguments)
        return self._stages[key]

    def subset(self, indices: Iterable[int]) -> Self:
        indices = list(indices)
        languages = [self.languages[index] for index in indices] if self.languages else ()
        return replace(self, texts=[self.texts[index] for index in indices], languages=languages)


def by_language(batch: Batch) -> list[tuple[Sequence[int], Batch]]:
    """A mixed batch as one for each language, with the indices of its texts. Otherwise empty."""
    indices: dict[str, list[int]] = {}
    for index, language in enumerate(batch.languages):
        indices.setdefault(language, []).append(index)
    if set(indices) <= {batch.language}:
        return []
    spacy_models = {batch.language: batch.spacy_model}
    return [
        (own, Batch(batch.subset(own).texts, language, batch.seed, spacy_models.get(language, "")))
        for language, own in indices.items()
    ]
