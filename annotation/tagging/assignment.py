"""Lease posts so that each gets exactly the project's number of answers, from different people."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from annotation.corpus.bulk import insert_new
from annotation.corpus.models import Post
from annotation.projects.locking import locked
from annotation.projects.models import NO_GROUP, Member, Project, Role
from annotation.tagging.counting import is_counted
from annotation.tagging.models import Answer, Lease, Skip, count_for_each
from kwtweet.rows import prepared, select

LEASED_AHEAD = 8
REFILL_AT = 3
IDLE = timedelta(minutes=10)  # may be taken over, when nothing else is free
ABANDONED = timedelta(days=1)  # goes back to the pool
STOPPED = timedelta(days=3)  # no longer counted among the people at work
RESERVED_SHARE = 4  # together, reserves for offline work hold at most one in so many open posts
CHECK_GAP = 5  # posts between two checks, for someone who is owed several
_HELD = """
    SELECT external_id, text, renewed_at < %s
    FROM tagging_lease JOIN corpus_post ON corpus_post.id = post_id
    WHERE member_id = %s ORDER BY tagging_lease.id"""


class Offered(NamedTuple):
    """As much of a post as a lease needs."""

    pk: int
    external_id: str
    text: str


@dataclass
class Batch:
    posts: list[dict[str, str]] = field(default_factory=list)
    waiting: int = 0  # posts that others hold
    could_return: bool = False  # whether one of those might still come to this member
    is_paused: bool = False
    has_more: bool = False  # the member holds more than these


def resume(member: Member, ahead: int = 0) -> Batch:
    """The member's posts when they start. `ahead` asks for a reserve of posts, for offline work."""
    with locked(member.project):
        _leases(member.project).filter(renewed_at__lt=timezone.now() - ABANDONED).delete()
        if not ahead:
            return top_up(member)
        wanted = _reserve_size(member.project, ahead)
        return _lease(member, wanted, refill_at=wanted - 1, shown=None)


def top_up(member: Member) -> Batch:
    """The member's next posts, with more leased if they run low. Needs `locked`."""
    return _lease(member, LEASED_AHEAD, REFILL_AT, shown=LEASED_AHEAD + 1)


def _lease(member: Member, wanted: int, refill_at: int, shown: int | None) -> Batch:
    if member.project.is_paused or not is_counted(member):
        return Batch(is_paused=True)
    now = timezone.now()
    allowed = max(member.quota - member.answers.count(), 0) if member.quota else None
    if allowed is not None:
        beyond = member.leases.order_by("pk").values_list("pk", flat=True)[allowed:]
        member.leases.filter(pk__in=list(beyond)).delete()
        if not allowed:
            return Batch()
    due = connection.ops.adapt_datetimefield_value(now - IDLE / 4)
    held = select(_HELD + (f" LIMIT {shown + 1}" if shown else ""), due, member.pk)
    if any(is_due for *_, is_due in held):
        member.leases.update(renewed_at=now)
    posts = [(external_id, text) for external_id, text, _ in held]
    if len(posts) <= refill_at:
        fresh = _free_posts(member, wanted - len(posts))
        if not fresh and not posts:
            fresh = _take_over(member)
        fresh = _with_checks(member, fresh, len(posts))[: allowed and allowed - len(posts)]
        insert_new(Lease, ["post"], [(post.pk,) for post in fresh], member=member.pk)
        posts += [(post.external_id, post.text) for post in fresh]
    if posts:
        first = [{"id": external_id, "text": text} for external_id, text in posts[:shown]]
        return Batch(first, has_more=len(posts) > len(first))
    others = _leases(member.project).filter(post__status=Post.Status.POOL)
    return Batch(
        waiting=others.values("post").distinct().count(),
        could_return=_takeable(member).exists(),
    )


def _reserve_size(project: Project, ahead: int) -> int:
    shares = RESERVED_SHARE * max(annotators(project).count(), 1)
    spare = unfinished(project)[: ahead * shares].count() // shares
    return min(ahead, LEASED_AHEAD + spare)


def annotators(project: Project) -> QuerySet[Member]:
    return project.members.filter(role=Role.ANNOTATOR, is_excluded=False)


def unfinished(project: Project) -> QuerySet[Post]:
    return project.posts.filter(_is_unfinished(project))


def could_be_given(member: Member) -> Q:
    """The posts that still need an answer which this member could give."""
    return _is_unfinished(member.project) & _unseen_by(member)


def _is_unfinished(project: Project) -> Q:
    return Q(status=Post.Status.POOL, answer_count__lt=project.answers_per_post)


def _unseen_by(member: Member, post: str = "pk") -> Q:
    theirs = {"post": OuterRef(post), "member": member}
    return Q(~Exists(Answer.objects.filter(**theirs)), ~Exists(Skip.objects.filter(**theirs)))


def _leases(project: Project) -> QuerySet[Lease]:
    return Lease.objects.filter(member__project=project)


def _free_posts(member: Member, wanted: int) -> Sequence[Offered | Post]:
    """Started posts come first, so that stopping early leaves few half done."""
    project = member.project
    for source in _sources(member):
        if rows := _free_rows(wanted, project, project.answers_per_post, member, source):
            return list(map(Offered._make, rows))
    return []


@prepared
def _free_rows(project: Project, places: int, member: Member, source: Q) -> QuerySet[Post, Any]:
    """`places` is the project's answers per post: as a key, a change to it builds a new query."""
    leases = Lease.objects.filter(post=OuterRef("pk"))
    return (
        project.posts.filter(source, could_be_given(member), ~Exists(leases.filter(member=member)))
        .alias(taken=F("answer_count") + count_for_each(Lease.objects.all(), "post"))
        .filter(taken__lt=places)
        .order_by("-answer_count", "pk")
        .values_list(*Offered._fields)
    )


def _sources(member: Member) -> Iterator[Q]:
    """Where a member's posts come from: their own group, then the others, neediest first."""
    yield Q(group=member.group)
    project = member.project
    if not project.groups:
        return
    if member.group != NO_GROUP:
        yield Q(group=NO_GROUP)
    skips = Skip.objects.filter(member__project=project).exclude(reason=Skip.Reason.REVIEWED)
    yield Q(pk__in=skips.values("post"))
    for group in _staff_by_group(project):
        if group != member.group:
            yield Q(group=group)


def short_handed_groups(project: Project) -> list[int]:
    """The unfinished groups with too few people at work to give every post its answers."""
    staff = _staff_by_group(project) if project.groups else {}
    return [group for group, people in staff.items() if people < project.answers_per_post]


def _staff_by_group(project: Project) -> dict[int, int]:
    """How many people are at work in each unfinished group, the fewest first."""
    since = timezone.now() - STOPPED
    recent = Answer.objects.filter(member=OuterRef("pk"), created_at__gte=since)
    at_work = project.members.filter(
        Q(joined_at__gte=since) | Exists(recent),
        role__in=[Role.ANNOTATOR, Role.ADMIN],
        is_excluded=False,
    )
    sizes = Counter(at_work.values_list("group", flat=True))
    groups = unfinished(project).exclude(group=NO_GROUP).values_list("group", flat=True).distinct()
    return {group: sizes[group] for group in sorted(sorted(groups), key=sizes.__getitem__)}


def _takeable(member: Member) -> QuerySet[Lease]:
    return _leases(member.project).filter(_unseen_by(member, "post"), post__status=Post.Status.POOL)


def _take_over(member: Member) -> list[Post]:
    """Leases that are idle, or else the last ones of somebody's reserve."""
    takeable = _takeable(member).select_related("post")
    leases = takeable.filter(renewed_at__lt=timezone.now() - IDLE).order_by("-renewed_at")
    by_post = {lease.post: lease.pk for lease in leases}  # the stalest lease of each
    posts = sorted(by_post, key=lambda post: (-post.answer_count, post.pk))
    if not posts:
        places = _leases(member.project).alias(place=Window(RowNumber(), "member", "pk"))
        reserved = places.filter(place__gt=LEASED_AHEAD).values("pk")
        leases = takeable.filter(pk__in=reserved).order_by("-pk")[:REFILL_AT]
        by_post = {lease.post: lease.pk for lease in leases}
        posts = list(by_post)
    Lease.objects.filter(pk__in=[by_post[post] for post in posts[:REFILL_AT]]).delete()
    return posts[:REFILL_AT]


def _with_checks(
    member: Member, fresh: Sequence[Offered | Post], held: int
) -> Sequence[Offered | Post]:
    """The posts, with a check post wherever the member's work will have earned one."""
    every = member.project.check_every
    if not (every and fresh):
        return fresh
    checks = member.project.posts.filter(status=Post.Status.CHECK)
    is_held = Exists(Lease.objects.filter(post=OuterRef("pk"), member=member))
    unseen = list(checks.filter(_unseen_by(member), ~is_held).order_by("-pk"))
    had = checks.count() - len(unseen)
    done = member.answers.count() + held - had
    posts: list[Offered | Post] = []
    earliest = 0
    for position, post in enumerate(fresh):
        if unseen and position >= earliest and (done + position) // every > had:
            posts.append(unseen.pop())
            had, earliest = had + 1, position + CHECK_GAP
        posts.append(post)
    return posts
