"""Draw the posts to mark from a query's sources."""

import random
from collections.abc import Iterator, Sequence

from django.db import transaction
from django.db.models import Max, QuerySet

from annotation.corpus.models import Post
from annotation.projects.models import Member
from evaluation.queries import jobs
from evaluation.queries.editing import queue
from evaluation.queries.models import Draw, Mark, Query
from evaluation.queries.search.terms import distinct_terms, inclusions
from evaluation.queries.sources import require_posts, source_posts
from kwtweet.errors import Conflict, InputError

DEFAULT_SIZE = 200
MAX_SIZE = 5000
UNMATCHED_ONE_IN = 10
_POSTS_AT_ONCE = 20_000


@transaction.atomic
def start_draw(query: Query, member: Member, size: int, number: int = 1) -> Draw:
    """Add posts to the sample with this number. The next free number starts one of later posts."""
    require_posts(query)
    if number > 1 and not query.terms:
        raise Conflict("Choose the query's terms before you score it on later posts.")
    if not 1 <= number <= query.draws.count() + 1:
        raise InputError(f"The next sample is number {query.draws.count() + 1}, not {number}.")
    # The strata stay as they first were, or earlier marks would have the wrong weight.
    terms = inclusions(distinct_terms([*query.candidates, *query.terms]))
    draw = query.draws.get_or_create(number=number, defaults={"terms": terms})[0]
    total = draw.marks.count() + size
    if total > MAX_SIZE:
        raise InputError(f"A sample holds at most {MAX_SIZE:,} posts, and this would be {total:,}.")
    if not _population(draw).exclude(pk__in=draw.marks.values("post")).exists():
        if _has_successor(draw):
            raise Conflict("This sample holds every post of its time. Add to the latest sample.")
        raise Conflict(
            "No later posts have come in. Collect or import some first."
            if number > 1
            else "Every post of this query is in the sample already. Collect more first."
        )
    queue(query, member, jobs.SAMPLE, "Draw a sample", number=number, total=total)
    return draw


def fill(draw: Draw, total: int) -> None:
    """Bring the sample up to this size, in an order in which any first part is a fair sample."""
    strata = _strata(_population(draw), draw.terms)
    draw.matched, draw.unmatched = len(strata[True]), len(strata[False])
    seen_up_to = draw.last_post
    draw.last_post = max([*strata[True], *strata[False]], default=0)
    with transaction.atomic():
        draw.save()
        drawn = set(draw.marks.values_list("post", flat=True))
        chance = random.Random(len(drawn))
        left = {}
        for is_matched, posts in strata.items():
            of_added = _share_of_added(posts, drawn, seen_up_to, chance)
            taken = drawn.union(of_added)
            fresh = [pk for pk in posts if pk not in taken]
            left[is_matched] = [*chance.sample(fresh, min(total, len(fresh))), *of_added]
        Mark.objects.bulk_create(
            Mark(draw=draw, post_id=pk, is_matched=is_matched)
            for pk, is_matched in _mixed(left, range(len(drawn), total))
        )


def _share_of_added(
    posts: list[int], drawn: set[int], seen_up_to: int, chance: random.Random
) -> list[int]:
    """Posts that came in since the last draw, as many as it would have taken of them."""
    added = [pk for pk in posts if pk > seen_up_to]
    earlier = len(posts) - len(added)
    share = len(drawn.intersection(posts)) / earlier if earlier else 0
    return chance.sample(added, round(share * len(added)))


def _population(draw: Draw) -> QuerySet[Post]:
    """Later posts came in after the sample before, and are no older than those chosen on."""
    marks = Mark.objects.filter(draw__query=draw.query)
    posts = source_posts(draw.query).exclude(pk__in=marks.exclude(draw=draw).values("post"))
    if previous := draw.query.draws.filter(number__lt=draw.number).last():
        posts = posts.filter(pk__gt=previous.last_post)
        if newest := marks.filter(draw__number=1).aggregate(at=Max("post__created_at"))["at"]:
            posts = posts.exclude(created_at__lte=newest)
    if _has_successor(draw):  # or terms could be chosen on posts as late as those that test them
        posts = posts.filter(pk__lte=draw.last_post)
    return posts


def _has_successor(draw: Draw) -> bool:
    return draw.query.draws.filter(number__gt=draw.number).exists()


def _strata(posts: QuerySet[Post], terms: Sequence[str]) -> dict[bool, list[int]]:
    from evaluation.queries.search.index import Index

    strata: dict[bool, list[int]] = {True: [], False: []}
    rows, last = posts.order_by("pk").values_list("pk", "text"), 0
    while batch := list(rows.filter(pk__gt=last)[:_POSTS_AT_ONCE]):
        matches = Index(text for _, text in batch).matches(terms).tolist()
        for (pk, _), is_matched in zip(batch, matches, strict=True):
            strata[is_matched].append(pk)
        last = batch[-1][0]
    return strata


def _mixed(left: dict[bool, list[int]], places: range) -> Iterator[tuple[int, bool]]:
    for place in places:
        wanted = place % UNMATCHED_ONE_IN != UNMATCHED_ONE_IN // 2
        is_matched = wanted if left[wanted] else not wanted
        if left[is_matched]:
            yield left[is_matched].pop(), is_matched
