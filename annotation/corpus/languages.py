"""The languages of stored posts: the project's if it has one, or else as recognised.

Recognising a post takes longer than importing it, so it is done when a language is first needed.
"""

from collections import Counter, defaultdict
from itertools import count

from django.db.models import Count, Expression, F, QuerySet, Value

from annotation.corpus import jobs
from annotation.corpus.models import Post
from annotation.projects.locking import locked
from annotation.projects.models import Project
from kwtweet.batching import BATCH, throttled
from kwtweet.jobs.control import start
from kwtweet.jobs.models import Job
from kwtweet.text.recognition import FALLBACK, recognise, shares

_ENOUGH = 50  # texts, to tell the language of their set
_QUICK = 20_000  # posts that are recognised in about half a second


def language_shares(project: Project, posts: QuerySet[Post] | None = None) -> dict[str, float]:
    """The largest first. Empty if no post has had a text."""
    if project.language:
        return {project.language: 1.0}
    recognise_posts(project, posts)
    known = (project.posts.all() if posts is None else posts).exclude(text_language="").order_by()
    return shares(Counter(dict(known.values_list("text_language").annotate(Count("pk")))))


def main_language(project: Project) -> str:
    return next(iter(language_shares(project)), FALLBACK)


def post_language(project: Project, path: str = "") -> Expression | F:
    """For `annotate` or `values_list`. It is empty only for a post that never had a text."""
    if project.language:
        return Value(project.language)
    recognise_posts(project)
    return F(f"{path}text_language")


def language_of(project: Project, post: Post) -> str:
    """For one post, in a project of any size."""
    if post.text and not (project.language or post.text_language):
        _recognise_batch(project, _pending(project.posts.filter(pk__gte=post.pk)))
        post.refresh_from_db(fields=["text_language"])
    return project.language or post.text_language or FALLBACK


def recognise_posts(project: Project, posts: QuerySet[Post] | None = None) -> None:
    pending, last = _pending(project.posts.all() if posts is None else posts), 0
    for _ in throttled(count()):
        if not (last := _recognise_batch(project, pending.filter(pk__gt=last))):
            return


def recognise_soon(project: Project, new_texts: int) -> None:
    """After a large import, so that no page has to wait for it."""
    if new_texts > _QUICK and not project.language:
        start(jobs.RECOGNISE(), project=project, title="Recognise the posts' languages")


def recognition_job(job: Job) -> None:
    recognise_posts(job.project)


def _pending(posts: QuerySet[Post]) -> QuerySet[Post]:
    return posts.filter(text_language="").exclude(text="").order_by("pk")


def _recognise_batch(project: Project, pending: QuerySet[Post]) -> int:
    """Returns the last primary key, or 0 if none was pending."""
    if not (rows := list(pending.values_list("pk", "text", "language")[:BATCH])):
        return 0
    keys, texts, tags = zip(*rows, strict=True)
    usual = ""
    if len(rows) < _ENOUGH:
        earlier = project.posts.exclude(text_language="").order_by("-pk")[:BATCH]
        known = Counter(earlier.values_list("text_language", flat=True))
        usual = next(iter(shares(known))) if known.total() > len(rows) else ""
    by_language = defaultdict(list)
    for pk, code in zip(keys, recognise(texts, usual=usual, declared=tags).of_posts, strict=True):
        by_language[code].append(pk)
    with locked(project):
        for code, group in by_language.items():
            Post.objects.filter(pk__in=group).update(text_language=code)
    return keys[-1]
