"""How each app tells a removal where it keeps copies of posts.

An app only finds them. The same finding is counted for the preview, and erased for the removal.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from annotation.corpus.quoting import (
    LONG,
    Quotations,
    copied_words,
    erased,
    is_short,
    reproduces,
)
from annotation.projects.models import Project
from kwtweet.batching import batches
from kwtweet.hooks import Hook

RELEASE = "Release"  # a kind of Frozen


class Original(NamedTuple):
    """A text to remove, as its author wrote it. The project may know it only through reposts."""

    id: str
    author: str  # in lower case
    text: str


@dataclass
class Plan:
    """The posts that lose their text."""

    project: Project
    ids: dict[int, str] = field(default_factory=dict)  # by primary key
    texts: dict[int, str] = field(default_factory=dict)  # of those not yet searched for copies
    originals: set[Original] = field(default_factory=set)
    copies: list[str] = field(default_factory=list)  # of the ids, those that nobody named
    similar: list[str] = field(default_factory=list)  # other posts, which keep their text

    @cached_property
    def quotations(self) -> Quotations:
        return Quotations(original.text for original in self.originals)

    def gives_away(self, keyword: str, post: int | None) -> bool:
        """Whether a keyword of this post, or of none, repeats a text that is to go."""
        if post in self.texts and reproduces(keyword, self.texts[post]):
            return True
        if is_short(keyword) or not (held := self.quotations.held_by(keyword)):
            return False
        if any(copied_words(text, keyword)[0] >= LONG for text in held):
            return True
        # It may only repeat a similar post, which keeps its text.
        own = self.project.posts.filter(pk=post or 0).values_list("text", flat=True).first()
        return not (own and post not in self.ids and reproduces(keyword, own))

    def is_quoted_in(self, passage: str) -> bool:
        is_same = passage.strip() in {original.text for original in self.originals}
        return bool(passage and is_same) or bool(self.quotations.held_by(passage))

    def keywords_in(
        self, what: str, rows: QuerySet[Any], fields: Sequence[str], post: str = ""
    ) -> "Copies":
        """Each of the fields holds a keyword, or a list of them."""

        def clean(value: Any, about: int | None) -> Any:
            if isinstance(value, str):
                return erased(value) if self.gives_away(value, about) else value
            return [clean(keyword, about) for keyword in value]

        return Copies.rewritten(f"{what} that lose a keyword", rows, fields, clean, post)

    def passages_in(self, what: str, rows: QuerySet[Any], fields: Sequence[str]) -> "Copies":
        label = f"{what} that lose a quotation"
        return Copies.rewritten(label, rows, fields, lambda text, _: self.quotations.cut(text))

    def excerpts_in(self, what: str, rows: QuerySet[Any], fields: Sequence[str]) -> "Copies":
        """For JSON that nobody wrote by hand, where a few words in a row are enough."""

        def clean(value: Any, post: int | None = None) -> Any:
            if isinstance(value, dict):
                return {name: clean(inner) for name, inner in value.items()}
            if isinstance(value, list):
                return list(map(clean, value))
            return self.quotations.cut(value, excerpts=True) if isinstance(value, str) else value

        return Copies.rewritten(f"{what} that lose a quotation", rows, fields, clean)

    def rows_about(self, label: str, rows: QuerySet[Any], post: str = "post") -> "Copies":
        """The rows that were derived from these posts, to be deleted."""
        selections = (rows.filter(**{f"{post}__in": batch}) for batch in batches(self.ids))
        keys = [pk for selection in selections for pk in selection.values_list("pk", flat=True)]
        return Copies(label, rows, keys)


@dataclass(frozen=True)
class Copies:
    label: str  # what will be done to them, such as "Practice posts deleted"
    rows: QuerySet[Any]
    keys: list[int]
    erase: Callable[[QuerySet[Any]], object] = QuerySet.delete

    @classmethod
    def rewritten(
        cls,
        label: str,
        rows: QuerySet[Any],
        fields: Sequence[str],
        clean: Callable[[Any, int | None], Any],
        post: str = "",
    ) -> "Copies":
        """The rows in which `clean(value, post)` changes a field. `post` leads to a row's post."""

        def changes(selection: QuerySet[Any]) -> dict[int, dict[str, Any]]:
            found = {}
            for pk, about, *old in selection.values_list("pk", post or "pk", *fields).iterator():
                if (new := [clean(value, about if post else None) for value in old]) != old:
                    found[pk] = {n: b for n, a, b in zip(fields, old, new, strict=True) if a != b}
            return found

        def erase(selection: QuerySet[Any]) -> None:
            for pk, values in changes(selection).items():
                rows.filter(pk=pk).update(**values)

        return cls(label, rows, list(changes(rows)), erase)


@dataclass(frozen=True)
class Frozen:
    """Something that a removal cannot rewrite."""

    kind: str
    name: str
    holds: str
    next_step: str
    url: str = ""


on_removal: Hook[Callable[[Plan], Iterable[Copies]]] = Hook("removal")
frozen_copies: Hook[Callable[[Plan], Iterable[Frozen]]] = Hook("removal")
# The posts that may not be deleted, by reason: a filter, or their ids.
Needed = dict[str, Q | set[str]]
needed_posts: Hook[Callable[[Project], Needed]] = Hook("removal")
