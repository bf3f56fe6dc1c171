"""Find the latest posts of an account or a hashtag."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypedDict

import regex
from django.db.models import F

from annotation.projects.models import Project
from annotation.releases.figures.keywords import hashtags
from kwtweet.errors import InputError
from kwtweet.text.normalise import normalise
from kwtweet.text.occurrence import absent_keywords

LATEST = 25


class Found(TypedDict):
    id: str
    text: str
    author: str
    created_at: str | None  # ISO 8601, in UTC


@dataclass(frozen=True)
class Subject:
    is_hashtag: bool
    name: str

    @classmethod
    def typed(cls, query: str) -> "Subject":
        """`#hashtag`, or an account with or without its `@`."""
        query = query.strip()
        name = query.lstrip("@＠#＃").strip()
        is_hashtag = query.startswith(("#", "＃"))
        if not name or (is_hashtag and len(name.split()) > 1):
            raise InputError("Type one @account or one #hashtag.")
        return cls(is_hashtag, name)

    def matches(self, text: str, author: str) -> bool:
        if self.is_hashtag:
            return normalise(self.name) in hashtags(text)
        return author.casefold() == self.name.casefold()

    def __str__(self) -> str:
        return f"{'#' if self.is_hashtag else '@'}{self.name}"


def found(post_id: str, text: str, author: str, created_at: datetime | None) -> Found:
    moment = created_at.astimezone(UTC).isoformat() if created_at else None
    return Found(id=post_id, text=text, author=author, created_at=moment)


def posts_in(project: Project, subject: Subject) -> Iterator[Found]:
    """Newest first. Posts without a date come last."""
    posts = project.posts.exclude(text="").order_by(F("created_at").desc(nulls_last=True), "-pk")
    if subject.name.isascii():  # SQLite ignores case only there
        lookup = "text__icontains" if subject.is_hashtag else "author__iexact"
        posts = posts.filter(**{lookup: subject.name})
    for row in posts.values_list("external_id", "text", "author", "created_at").iterator():
        if subject.matches(text=row[1], author=row[2]):
            yield found(*row)


def with_keyword(keyword: str, posts: Iterable[Found]) -> Iterator[Found]:
    """The posts that have the keyword, also where its words run together as in a hashtag."""
    words = regex.findall(r"[^\W_]+", normalise(keyword)) or [keyword]
    run = regex.compile(r"(?<![^\W_])" + r"[\W_]*".join(map(regex.escape, words)) + r"(?![^\W_])")
    return (
        post
        for post in posts
        if run.search(normalise(post["text"])) or not absent_keywords([keyword], post["text"])
    )
