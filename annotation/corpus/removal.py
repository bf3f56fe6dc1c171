"""Remove posts' texts for good. Their ids, answers and gold stay."""

from collections.abc import Iterable, Sequence

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.corpus.bulk import batches, giving_way
from annotation.corpus.files import discard
from annotation.corpus.models import Post
from annotation.corpus.readers.ids import in_link
from annotation.corpus.storing import post_keys
from annotation.projects.locking import locked
from annotation.projects.models import Project
from annotation.tagging.counting import drop_needless_leases
from kwtweet.errors import InputError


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
    for batch in giving_way(batches(keys)):
        posts = Post.objects.filter(pk__in=batch, project=project)
        with locked(project):
            posts.exclude(status=Post.Status.WITHDRAWN).update(status=Post.Status.NO_TEXT)
            posts.filter(text_removed_at=None).update(text="", text_removed_at=timezone.now())
            drop_needless_leases(project)
        for hook in settings.TEXT_REMOVAL_HOOKS:
            import_string(hook)(project, batch)
        removed += posts.values_list("external_id", flat=True)
    discard(project.stored_files.all())
    _empty_the_log()
    return removed


def _empty_the_log() -> None:
    """SQLite's write-ahead log holds old pages. Writers wait for this, so it gives up soon."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
            cursor.execute("PRAGMA busy_timeout = 300")
            try:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                cursor.execute(f"PRAGMA busy_timeout = {patience}")
