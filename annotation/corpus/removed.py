"""What is known of removed texts, so that no import brings them back."""

import hashlib
import re
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import Max

from annotation.corpus.models import Post, Removal
from annotation.corpus.quoting import LONG, is_clipped, reproduces, without_copies, words
from annotation.projects.models import Project

_REPOST = re.compile(r"RT @(\w+):\s*")
_START = 12  # words: a repost that X has clipped still has these


class RemovedTexts:
    """Knows a removed text when it comes again under another id, as reposts do."""

    def __init__(self, project: Project) -> None:
        rows = list(Removal.objects.filter(project=project.pk).values_list("authors", "openings"))
        self.project = project
        self.authors = {author for authors, _ in rows for author in authors}
        self.digests = {each for _, digests in rows for each in digests}

    def holds(self, post: Any) -> bool:
        author, text = original_of(post)
        if not (author in self.authors or (post.is_repost and "" in self.authors)):
            return False
        # Only a clipped text goes by its start, which many posts from one template share.
        wanted = ["start"] if is_clipped(text) else ["whole", "clipped"]
        return not self.digests.isdisjoint(_digests(text, wanted))

    def cleaned(self, records: list[Any]) -> list[Any]:
        """Answers or gold, with a stand-in for each keyword that repeats a removed text."""
        if not (records and hasattr(records[0], "keywords") and self._ids):
            return records
        return [
            _without_text(each) if each.post.id in self._ids or self.holds(each.post) else each
            for each in records
        ]

    @cached_property
    def _ids(self) -> set[str]:
        removed = Post.objects.filter(project=self.project.pk).exclude(text_removed_at=None)
        return set(removed.values_list("external_id", flat=True))


def _without_text(record: Any) -> Any:
    text = record.post.text
    record = replace(record, keywords=without_copies(record.keywords, text))
    if cells := getattr(record, "columns", None):
        record.columns = {name: cell for name, cell in cells.items() if not reproduces(cell, text)}
    return record


def original_of(post: Any) -> tuple[str, str]:
    """Who wrote a post's text, in lower case, and that text without its "RT @name:"."""
    if found := _REPOST.match(post.text):
        return found[1].lower(), post.text[found.end() :]
    return (post.original_author if post.is_repost else post.author).lower(), post.text


def digests_of(text: str) -> list[str]:
    """What is kept of a removed text."""
    return _digests(text, ["start", "clipped" if is_clipped(text) else "whole"])


def _digests(text: str, kinds: list[str]) -> list[str]:
    """None for a text so short that anyone might write it again."""
    written = words(text)
    parts = [[kind, *written[: None if kind == "whole" else _START]] for kind in kinds]
    hashes = [hashlib.sha256(" ".join(part).encode()).hexdigest()[:12] for part in parts]
    return hashes if len(written) >= LONG else []


def last_unchecked_removal(project: Project) -> datetime | None:
    """When a text was last removed by a version that did not look for its copies."""
    removed = project.posts.all()
    if first := project.removals.defer("report", "openings").last():
        removed = removed.filter(text_removed_at__lt=first.created_at)
    return removed.aggregate(last=Max("text_removed_at"))["last"]
