"""Put posts into a project. Every import, collection and hydration ends here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

from django.db import connection

from annotation.corpus.bulk import batches, insert_new, run_for_each, throttled
from annotation.corpus.models import Post
from annotation.corpus.readers.records import PostRecord, Rejected
from annotation.projects.locking import locked
from annotation.projects.models import Project
from kwtweet.jobs.latest import outdate

_DETAILS = ("author", "followers", "created_at", "language", "network")
_details = attrgetter(*_DETAILS)
_ONE_POST = "project_id = %s AND external_id = %s AND text_removed_at IS NULL"
_ADD_DETAILS = f"""
    UPDATE corpus_post SET
        author = COALESCE(NULLIF(author, ''), %s), followers = COALESCE(followers, %s),
        created_at = COALESCE(created_at, %s), language = COALESCE(NULLIF(language, ''), %s),
        network = COALESCE(NULLIF(network, ''), %s)
    WHERE {_ONE_POST}"""
# Checked again here: someone may have answered since the post was looked up.
_SET_TEXT = f"""
    UPDATE corpus_post SET
        text = %s, is_repost = %s, status = CASE status WHEN 'no_text' THEN %s ELSE status END
    WHERE {_ONE_POST} AND (text = '' OR answer_count = 0)"""


@dataclass
class Stored:
    imported: int = 0
    duplicates: int = 0
    updated: int = 0  # posts that gained their text, or had it replaced
    without_text: int = 0  # of those imported
    conflicts: list[Rejected] = field(default_factory=list)  # duplicates with another text
    rejected: list[Rejected] = field(default_factory=list)


class Known(NamedTuple):
    text: int  # its hash, which is 0 for no text
    details: int  # a bit for each that it has
    is_removed: bool = False

    def differs_from(self, text: str) -> bool:
        return bool(self.text and text) and self.text != hash(text)


@dataclass
class PostStore:
    """Takes posts a batch at a time, and locks the project only to write each batch."""

    project: Project
    status: str = Post.Status.POOL
    replace_text: bool = False
    dry_run: bool = False
    stored: Stored = field(default_factory=Stored)
    _pretended: dict[str, Known] = field(default_factory=dict)

    def known(self, ids: Sequence[str]) -> dict[str, Known]:
        posts = Post.objects.filter(project=self.project.pk, external_id__in=ids)
        rows = posts.values_list("external_id", "text", "text_removed_at", *_DETAILS)
        known = {row[0]: Known(hash(row[1]), _present(*row[3:]), bool(row[2])) for row in rows}
        return known | {each: self._pretended[each] for each in self._pretended.keys() & ids}

    def add(self, records: Sequence[PostRecord]) -> None:
        known = self.known([record.id for record in records])
        new, with_text, with_details = [], [], []
        for record in records:
            before = known.get(record.id)
            given = Known(hash(record.text), _present(*_details(record)))
            if before is None:
                new.append(record)
                known[record.id] = given
            elif self._takes_text(before, record):
                with_text.append(record)
                known[record.id] = given
            else:
                self.stored.duplicates += 1
                if given.details & ~before.details and not before.differs_from(record.text):
                    with_details.append(record)
        self.stored.updated += len(with_text)
        self.stored.without_text += sum(not known[record.id].text for record in new)
        if self.dry_run:
            self.stored.imported += len(new)
            self._pretended |= known
        elif new or with_text or with_details:
            self._write(new, with_text, with_text + with_details)

    def _takes_text(self, before: Known, record: PostRecord) -> bool:
        if before.is_removed or not before.differs_from(record.text):
            return bool(record.text) and not (before.is_removed or before.text)
        advice = "Give --replace-text to take this one."
        if self.replace_text:
            answered = Post.objects.filter(project=self.project.pk, answers__isnull=False)
            if not answered.filter(external_id=record.id).exists():
                return True
            advice = "It has answers, so its text cannot be replaced."
        reason = f"Post {record.id} is already here with another text, which was kept. {advice}"
        self.stored.conflicts.append(Rejected(record.file, record.line, reason))
        return False

    def _write(
        self, new: list[PostRecord], with_text: list[PostRecord], with_details: list[PostRecord]
    ) -> None:
        project, status, no_text = self.project.pk, str(self.status), str(Post.Status.NO_TEXT)
        fields = ("external_id", "text", "is_repost", "status", *_DETAILS)
        rows = [
            (post.id, post.text, post.is_repost, status if post.text else no_text, *_prepared(post))
            for post in new
        ]
        texts = [(post.text, post.is_repost, status, project, post.id) for post in with_text]
        details = [(*_prepared(post), project, post.id) for post in with_details]
        with locked(self.project):
            inserted = insert_new(Post, fields, rows, project=project)
            run_for_each(_SET_TEXT, texts)
            run_for_each(_ADD_DETAILS, details)
        if details:
            outdate(self.project)
        self.stored.imported += inserted
        self.stored.duplicates += len(new) - inserted  # another import got there first


def store_posts(
    project: Project, records: Iterable[PostRecord], *, status: str = Post.Status.POOL
) -> Stored:
    """Add new posts, and give known ones the text or details that they lack.

    Those that arrive with a text, or gain one, take `status`. A removed text stays removed.
    """
    store = PostStore(project, status)
    for batch in throttled(batches(records)):
        store.add(batch)
    return store.stored


def post_keys(project: Project, ids: Iterable[str]) -> dict[str, int]:
    """The primary key of each of these posts that the project has."""
    keys: dict[str, int] = {}
    for batch in batches(ids):
        posts = Post.objects.filter(project=project.pk, external_id__in=batch)
        keys.update(posts.values_list("external_id", "pk"))
    return keys


def _prepared(post: PostRecord) -> tuple[Any, ...]:
    created_at = post.created_at and connection.ops.adapt_datetimefield_value(post.created_at)
    return post.author, post.followers, created_at, post.language, post.network


def _present(author: str, followers: Any, created_at: Any, language: str, network: str) -> int:
    has_followers = followers is not None
    return (
        bool(author)
        | has_followers << 1
        | bool(created_at) << 2
        | bool(language) << 3
        | bool(network) << 4
    )
