"""Remove posts' texts for good. Their ids, answers and gold stay."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.db import connection
from django.utils import timezone

from annotation.corpus.bulk import batches, throttled
from annotation.corpus.files import discard
from annotation.corpus.models import Post
from annotation.corpus.readers.ids import in_link
from annotation.corpus.storing import post_keys
from annotation.projects.locking import locked
from annotation.projects.models import Project
from kwtweet.errors import InputError
from kwtweet.hooks import Hook
from kwtweet.jobs.latest import forget

# Each app that stores post text deletes its copies, given the posts' primary keys.
on_removal: Hook[Callable[[Project, Sequence[int]], None]] = Hook("removal")
# What holds any of these post ids and cannot change, such as releases.
frozen_copies: Hook[Callable[[Project, list[str]], Sequence[Any]]] = Hook("removal")


def posts_named(project: Project, names: Sequence[str], author: str = "") -> list[int]:
    """The primary keys of posts given by id or link, and of all by this author."""
    names = [name.strip() for name in names if name.strip()]
    if not (names or author):
        raise InputError("Name some posts by id or link, or an author.")
    if not all(map(str.isprintable, [*names, author])):
        raise InputError("An id or a name cannot hold control characters.")
    ids = [linked[0] if (linked := in_link(name)) else name for name in names]
    keys = post_keys(project, ids)
    if unknown := [each for each in ids if each not in keys]:
        raise InputError(f"There is no post {', '.join(unknown[:5])} here, so nothing was removed.")
    if not author:
        return list(keys.values())
    by_author = project.posts.filter(author__iexact=author.strip().removeprefix("@"))
    if not (authored := list(by_author.values_list("pk", flat=True))):
        raise InputError(f"There is no post by {author} here, so nothing was removed.")
    return list({*keys.values(), *authored})


def remove_texts(project: Project, keys: Iterable[int]) -> list[str]:
    """Returns the posts' ids. No import or hydration brings these texts back."""
    removed: list[str] = []
    for batch in throttled(batches(keys)):
        posts = Post.objects.filter(pk__in=batch, project=project)
        with locked(project):
            posts.exclude(status=Post.Status.WITHDRAWN).update(status=Post.Status.NO_TEXT)
            posts.filter(text_removed_at=None).update(text="", text_removed_at=timezone.now())
            for remove_copies in on_removal:
                remove_copies(project, batch)
        forget(project)
        removed += posts.values_list("external_id", flat=True)
    discard(project.stored_files.all())
    _checkpoint_wal()
    return removed


def releases_holding(project: Project, post_ids: list[str]) -> list[Any]:
    return [each for find in frozen_copies for each in find(project, post_ids)] if post_ids else []


def _checkpoint_wal() -> None:
    """SQLite's write-ahead log holds old pages. Writers wait for this, so it gives up soon."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
            cursor.execute("PRAGMA busy_timeout = 300")
            try:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                cursor.execute(f"PRAGMA busy_timeout = {patience}")
