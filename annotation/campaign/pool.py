"""Jobs that shape the pool: which posts are in it, and whose they are."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import cycle
from typing import Any

from django.db.models import QuerySet

from annotation.campaign import jobs
from annotation.campaign.sampling import Candidate, Criteria, Sample, text_hash
from annotation.corpus.models import Post
from annotation.projects.locking import locked
from annotation.projects.models import NO_GROUP, Member, Project
from annotation.tagging.assignment import annotators
from annotation.tagging.counting import count_surplus_again
from kwtweet.errors import InputError
from kwtweet.jobs.control import start
from kwtweet.jobs.models import Job
from kwtweet.jobs.types import Call, JobType
from kwtweet.stats.folds import assign_folds

BATCH = 900


def start_sampling(admin: Member, **criteria: Any) -> Job:
    dates = {name: str(day) for name, day in criteria.items() if isinstance(day, date)}
    return _start(admin, jobs.SAMPLE(**criteria | dates), "Sample the posts")


def start_grouping(admin: Member, groups: int) -> Job:
    title = f"Split the authors into {groups} groups" if groups else "Open the pool to everyone"
    return _start(admin, jobs.GROUP(groups=groups), title)


def latest_job(project: Project, job_type: JobType) -> Job | None:
    return project.jobs.filter(name=job_type.name).order_by("-pk").first()


def apply_sample(job: Job, since: str | None, until: str | None, **others: Any) -> dict[str, Any]:
    """A post that already has answers stays in the pool, so that the work on it is not wasted."""
    first, last = (date.fromisoformat(day) if day else None for day in (since, until))
    posts = job.project.posts.filter(status__in=[Post.Status.POOL, Post.Status.UNSAMPLED])
    candidates = list(_candidates(posts))
    sample = Sample(candidates, Criteria(since=first, until=last, **others))
    chosen = {post.pk for post in sample.posts}
    job.report(0)  # the last moment to cancel: a pool is never left half changed
    _update(job, posts, sorted(chosen), status=Post.Status.POOL)
    left_out = [post.pk for post in candidates if post.pk not in chosen]
    moved = _update(job, posts.filter(answer_count=0), left_out, status=Post.Status.UNSAMPLED)
    count_surplus_again(job.project)
    return {
        "chosen": len(chosen),
        "left_out": list(sample.left_out.items()),
        "kept_for_answers": len(left_out) - moved,
    }


def apply_groups(job: Job, groups: int) -> None:
    """Whole authors go to groups of near equal size, and the annotators are shared among them."""
    project = job.project
    pool = project.posts.filter(status=Post.Status.POOL).exclude(author="")
    authors = dict(pool.values_list("pk", "author")) if groups else {}
    if (count := len(set(authors.values()))) < groups:
        raise InputError(f"{groups} groups need {groups} authors, and the pool has {count}.")
    group_of = dict(zip(authors, assign_folds(list(authors.values()), groups), strict=True))
    job.report(0)
    grouped = project.posts.exclude(group=NO_GROUP).values_list("pk", flat=True)
    _update(job, project.posts.all(), [pk for pk in grouped if pk not in group_of], group=NO_GROUP)
    for group in range(groups):
        pks = [pk for pk, fold in group_of.items() if fold == group]
        _update(job, project.posts.all(), pks, group=group + 1)
    with locked(project):
        project.members.update(group=NO_GROUP)
        for member, group in zip(annotators(project).order_by("pk"), cycle(range(1, groups + 1))):
            member.group = group
            member.save(update_fields=["group"])
        project.groups = groups
        project.save(update_fields=["groups"])


def _start(admin: Member, call: Call, title: str) -> Job:
    return start(call, project=admin.project, title=title, user=admin.user)


def _candidates(posts: QuerySet[Post]) -> Iterator[Candidate]:
    # Of two posts with one text, the one that has answers is the one to keep.
    rows = posts.order_by("-answer_count", "pk").values_list(
        "pk", "author", "followers", "created_at", "is_repost", "text"
    )
    for pk, author, followers, created_at, is_repost, text in rows.iterator():
        day = created_at.date() if created_at else None
        yield Candidate(pk, author, followers, day, is_repost, text_hash(text))


def _update(job: Job, posts: QuerySet[Post], pks: Sequence[int], **changes: Any) -> int:
    """In short transactions, so that annotators never wait."""
    updated = 0
    for start_at in range(0, len(pks), BATCH):
        with locked(job.project):
            updated += posts.filter(pk__in=pks[start_at : start_at + BATCH]).update(**changes)
    return updated
