"""Find the latest posts of an account or a hashtag."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NotRequired, TypedDict

import regex
from django.db.models import F, Q

from annotation.corpus.languages import post_language
from annotation.projects.models import Project
from annotation.releases.figures.keywords import hashtags
from kwtweet.errors import InputError
from kwtweet.text.normalise import keyword_key, normalise
from kwtweet.text.occurrence import absent_keywords

LATEST = 25
_BETWEEN_WORDS = r"(?:n?'\w{1,3})?[\W_]*"


class Found(TypedDict):
    id: str
    text: str
    author: str
    created_at: str | None  # ISO 8601, in UTC
    language: NotRequired[str]  # of a stored post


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

    def matches(self, text: str, author: str, language: str) -> bool:
        if self.is_hashtag:
            return keyword_key(self.name, language) in hashtags(text, language)
        return author.casefold() == self.name.casefold()

    def __str__(self) -> str:
        return f"{'#' if self.is_hashtag else '@'}{self.name}"


def found(post_id: str, text: str, author: str, created_at: datetime | None) -> Found:
    moment = created_at.astimezone(UTC).isoformat() if created_at else None
    return Found(id=post_id, text=text, author=author, created_at=moment)


def posts_in(project: Project, subject: Subject) -> Iterator[Found]:
    """Newest first. Posts without a date come last."""
    posts = project.posts.exclude(text="").order_by(F("created_at").desc(nulls_last=True), "-pk")
    if subject.is_hashtag:
        posts = posts.filter(Q(text__contains="#") | Q(text__contains="＃"))
    elif subject.name.isascii():  # SQLite ignores case only there
        posts = posts.filter(author__iexact=subject.name)
    rows = posts.values_list("external_id", "text", "author", "created_at", post_language(project))
    for post_id, text, author, created_at, language in rows.iterator():
        if subject.matches(text, author, language):
            yield found(post_id, text, author, created_at) | {"language": language}


def has_keyword(post: Found, keyword: str) -> bool:
    """Extractors drop punctuation and clitics, so "today's talk" has the keyword "today talk"."""
    language = post.get("language", "")
    words = regex.findall(r"[^\W_]+", normalise(keyword, language)) or [keyword]
    run = _BETWEEN_WORDS.join(map(regex.escape, words))
    return bool(
        regex.search(rf"(?<![^\W_]){run}(?![^\W_])", normalise(post["text"], language))
        or not absent_keywords([keyword], post["text"], language)
    )
