"""The figures on the dashboard."""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import combinations, groupby
from operator import itemgetter
from statistics import median

from django.core.cache import cache
from django.db.models import Count, Exists, Min, OuterRef, Q
from django.utils import timezone

from annotation.agreement.overlap import keyword_set, pair_counts, pooled_f1
from annotation.campaign.checks import CheckScore, check_scores
from annotation.corpus.models import Post
from annotation.projects.models import Member, Project, Role
from annotation.tagging.assignment import short_handed_groups
from annotation.tagging.models import Answer, Skip

PACE_WINDOW = timedelta(days=7)
# A big project's table is kept this many times longer than it took, so a dashboard left open
# uses a fixed share of the server.
KEPT_FOR = 50


@dataclass(frozen=True)
class Pace:
    answers_per_day: float
    finish: datetime | None


@dataclass(frozen=True)
class Work:
    answers: int = 0
    seconds: float | None = None
    agreement: float | None = None


@dataclass(frozen=True)
class AnnotatorRow:
    member: Member
    work: Work
    skips: int
    checks: CheckScore | None


@dataclass
class GroupRow:
    number: int
    posts: int = 0
    tagged: int = 0
    is_short_handed: bool = False
    annotators: list[AnnotatorRow] = field(default_factory=list)

    @property
    def answers(self) -> int:
        return sum(row.work.answers for row in self.annotators)


def pace(project: Project, answers_left: int) -> Pace | None:
    """Over the last week, or the campaign so far. People rest, so never over less than a day."""
    now = timezone.now()
    given = Answer.objects.filter(member__project=project, is_imported=False)
    totals = given.aggregate(
        began=Min("created_at"), recent=Count("pk", filter=Q(created_at__gte=now - PACE_WINDOW))
    )
    if not totals["recent"]:
        return None
    per_day = totals["recent"] / max(min(now - totals["began"], PACE_WINDOW) / timedelta(1), 1)
    days = answers_left / per_day
    return Pace(per_day, now + timedelta(days) if days < 10 * 365 else None)


def posts_needing_someone_new(project: Project) -> int:
    """Unfinished posts that every present annotator has answered or skipped."""
    ours = {"member__project": project}
    touched = Q(pk__in=Answer.objects.filter(**ours).values("post")) | Q(
        pk__in=Skip.objects.filter(**ours).values("post")
    )
    theirs = {"member": OuterRef("pk"), "post": OuterRef(OuterRef("pk"))}
    could_answer = project.members.filter(
        ~Exists(Answer.objects.filter(**theirs)),
        ~Exists(Skip.objects.filter(**theirs)),
        role=Role.ANNOTATOR,
        is_excluded=False,
    )
    unfinished = Q(status=Post.Status.POOL, answer_count__lt=project.answers_per_post)
    return project.posts.filter(unfinished, touched, ~Exists(could_answer)).count()


def by_group(project: Project) -> list[GroupRow]:
    """Table 6 of the thesis, with each annotator's speed and quality beside it."""
    groups: dict[int, GroupRow] = {}
    pool = project.posts.filter(status=Post.Status.POOL).values_list("group")
    for number, posts, tagged in pool.annotate(
        posts=Count("pk"), tagged=Count("pk", filter=Q(answer_count__gt=0))
    ):
        groups[number] = GroupRow(number, posts, tagged)
    for number in short_handed_groups(project):
        groups.setdefault(number, GroupRow(number)).is_short_handed = True

    work, checks = _cached_work(project), check_scores(project)
    skipped = Skip.objects.filter(member__project=project).exclude(reason=Skip.Reason.REVIEWED)
    skips = dict(skipped.values_list("member").annotate(Count("pk")))
    for member in project.members.order_by("name"):
        pk = member.pk
        if member.role == Role.ANNOTATOR or pk in work:
            row = AnnotatorRow(member, work.get(pk, Work()), skips.get(pk, 0), checks.get(pk))
            groups.setdefault(member.group, GroupRow(member.group)).annotators.append(row)
    return sorted(groups.values(), key=lambda group: (not group.number, group.number))


def _cached_work(project: Project) -> dict[int, Work]:
    key = f"work:{project.pk}:{project.first_counted_version}"
    if (work := cache.get(key)) is None:
        began = time.process_time()
        work = _work(project)
        if (took := time.process_time() - began) > 0.2:
            cache.set(key, work, KEPT_FOR * took)
    return work


def _work(project: Project) -> dict[int, Work]:
    timings: dict[int, list[float | None]] = defaultdict(list)
    pairs = defaultdict(list)
    counted = Answer.objects.counted(project).order_by("post")
    rows = counted.values_list("post", "member", "keywords", "seconds").iterator()
    for _, answers in groupby(rows, itemgetter(0)):
        sets = {}
        for _, member, keywords, seconds in answers:
            sets[member] = keyword_set(keywords)
            timings[member].append(seconds)
        for pair in combinations(sets, 2):
            counts = pair_counts([sets[member] for member in pair])
            for member in pair:
                pairs[member].append(counts)
    work = {}
    for member, times in timings.items():
        timed = [seconds for seconds in times if seconds is not None]
        work[member] = Work(len(times), median(timed) if timed else None, pooled_f1(pairs[member]))
    return work
