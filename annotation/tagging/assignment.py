"""Lease posts so that each gets exactly the project's number of answers, from different people."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.corpus.models import Post
from annotation.projects.locking import locked
from annotation.projects.models import NO_GROUP, Member, Project, Role
from annotation.tagging.models import Answer, Lease, Skip

LEASED_AHEAD = 8
REFILL_AT = 3
IDLE = timedelta(minutes=10)  # may be taken over, when nothing else is free
ABANDONED = timedelta(days=1)  # goes back to the pool
STOPPED = timedelta(days=3)  # others may do this person's share of their group


@dataclass
class Batch:
    posts: list[dict[str, str]] = field(default_factory=list)
    waiting: int = 0  # posts that others hold
    could_return: bool = False  # whether one of those might still come to this member
    is_paused: bool = False


def resume(member: Member) -> Batch:
    """The member's posts at the start of a sitting."""
    with locked(member.project):
        _leases(member.project).filter(renewed_at__lt=timezone.now() - ABANDONED).delete()
        return top_up(member)


def top_up(member: Member) -> Batch:
    """The posts that the member holds, with more leased if they run low. Needs `locked`."""
    if member.project.is_paused or member.is_excluded:
        return Batch(is_paused=True)
    now = timezone.now()
    leases = Lease.objects.filter(member=member)
    held = list(leases.order_by("pk").values_list("post__external_id", "post__text", "renewed_at"))
    if any(renewed_at < now - IDLE / 4 for *_, renewed_at in held):
        leases.update(renewed_at=now)
    posts = [(external_id, text) for external_id, text, _ in held]
    if len(posts) <= REFILL_AT:
        fresh = _free_posts(member, LEASED_AHEAD - len(posts))
        if not fresh and not posts:
            fresh = _take_over_idle(member)
        fresh = [*_check_due(member), *fresh] if fresh else []
        Lease.objects.bulk_create(Lease(post=post, member=member) for post in fresh)
        posts += [(post.external_id, post.text) for post in fresh]
    if posts:
        return Batch([{"id": external_id, "text": text} for external_id, text in posts])
    others = _leases(member.project).filter(post__status=Post.Status.POOL)
    return Batch(
        waiting=others.values("post").distinct().count(),
        could_return=_takeable(member).exists(),
    )


def could_be_given(member: Member) -> Q:
    """The posts that still need an answer which this member could give."""
    unfinished = Q(status=Post.Status.POOL, answer_count__lt=member.project.answers_per_post)
    return unfinished & _unseen_by(member)


def _unseen_by(member: Member, post: str = "pk") -> Q:
    theirs = {"post": OuterRef(post), "member": member}
    return Q(~Exists(Answer.objects.filter(**theirs)), ~Exists(Skip.objects.filter(**theirs)))


def _leases(project: Project) -> QuerySet[Lease]:
    return Lease.objects.filter(member__project=project)


def _free_posts(member: Member, wanted: int) -> list[Post]:
    """Started posts come first, so that stopping early leaves few half done."""
    leases = Lease.objects.filter(post=OuterRef("pk"))
    holders = leases.values("post").annotate(holders=Count("pk")).values("holders")
    free: QuerySet[Post] = (
        member.project.posts.filter(could_be_given(member), ~Exists(leases.filter(member=member)))
        .alias(taken=F("answer_count") + Coalesce(Subquery(holders), 0))
        .filter(taken__lt=member.project.answers_per_post)
        .order_by("-answer_count", "pk")
        .only("external_id", "text", "project")
    )
    for source in _sources(member):
        if posts := list(free.filter(source)[:wanted]):
            return posts
    return []


def _sources(member: Member) -> Iterator[Q]:
    """Where a member's posts come from: their own group, then work that would be left undone."""
    yield Q(group=member.group)
    project = member.project
    if not project.groups:
        return
    if member.group != NO_GROUP:
        yield Q(group=NO_GROUP)
    skips = Skip.objects.filter(member__project=project).exclude(reason=Skip.Reason.REVIEWED)
    yield Q(pk__in=skips.values("post"))
    for group in short_handed_groups(project):
        yield Q(group=group)


def short_handed_groups(project: Project) -> list[int]:
    """The groups with too few people at work to give every post its answers."""
    since = timezone.now() - STOPPED
    recent = Answer.objects.filter(member=OuterRef("pk"), created_at__gte=since)
    at_work = project.members.filter(
        Q(joined_at__gte=since) | Exists(recent),
        role__in=[Role.ANNOTATOR, Role.ADMIN],
        is_excluded=False,
    )
    sizes = Counter(at_work.values_list("group", flat=True))
    return [n for n in range(1, project.groups + 1) if sizes[n] < project.answers_per_post]


def _takeable(member: Member) -> QuerySet[Lease]:
    return _leases(member.project).filter(_unseen_by(member, "post"), post__status=Post.Status.POOL)


def _take_over_idle(member: Member) -> list[Post]:
    idle = _takeable(member).filter(renewed_at__lt=timezone.now() - IDLE).select_related("post")
    stalest_by_post = {lease.post: lease.pk for lease in idle.order_by("-renewed_at")}
    posts = sorted(stalest_by_post, key=lambda post: (-post.answer_count, post.pk))[:REFILL_AT]
    Lease.objects.filter(pk__in=[stalest_by_post[post] for post in posts]).delete()
    return posts


def _check_due(member: Member) -> list[Post]:
    """One check post, if the member has had too few for the work they have done."""
    every = member.project.check_every
    if not every:
        return []
    checks = member.project.posts.filter(status=Post.Status.CHECK)
    held = Exists(Lease.objects.filter(post=OuterRef("pk"), member=member))
    unseen = list(checks.filter(_unseen_by(member), ~held).order_by("pk"))
    had = checks.count() - len(unseen)
    done = member.answers.exclude(kind=Answer.Kind.CHECK).count()
    return unseen[:1] if done // every > had else []
