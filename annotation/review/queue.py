"""Which posts need a reviewer's eye, and which a reviewer may look at."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.agreement.overlap import keyword_set, pair_counts
from annotation.corpus.models import Post
from annotation.projects.locking import locked
from annotation.projects.models import Member, Project
from annotation.review.models import Decision
from annotation.review.tally import finishing, tallies
from annotation.tagging.answers import pass_over
from annotation.tagging.assignment import could_be_given
from annotation.tagging.models import Answer, Skip
from kwtweet.errors import Forbidden

BATCH = 500


def queue(reviewer: Member, reviewed: bool = False) -> QuerySet[Post]:
    """Flagged posts first, then the most disputed."""
    project = reviewer.project
    _rate_disagreement(project)
    flags = Skip.objects.filter(member__project=project, reason__in=Skip.FLAGS)
    flags_of_post = flags.filter(post=OuterRef("pk")).values("post").annotate(n=Count("pk"))
    is_flagged = Q(pk__in=flags.values("post"))
    is_settled = Q(pk__in=finishing(project.decisions.all()).values("post")) | Q(
        status=Post.Status.WITHDRAWN
    )
    posts = project.posts.filter(is_flagged | Q(answer_count__gt=0))
    if annotates(reviewer):
        posts = posts.filter(is_flagged | ~could_be_given(reviewer))
    return (
        posts.filter(is_settled if reviewed else ~is_settled)
        .annotate(flags=Coalesce(Subquery(flags_of_post.values("n")), 0))
        .order_by("-flags", Coalesce("disagreement", 0.0).desc(), "pk")
    )


def annotates(member: Member) -> bool:
    return bool(member.read_version) or member.answers.exists() or member.leases.exists()


def may_review(reviewer: Member, post: Post) -> bool:
    """Not while they could still be given the post: they would have seen the others' answers."""
    is_open = reviewer.project.posts.filter(could_be_given(reviewer), pk=post.pk)
    return not (annotates(reviewer) and is_open.exists())


def check_may_review(reviewer: Member, post: Post) -> None:
    if not may_review(reviewer, post):
        raise Forbidden("You could still be given this post to tag, so you cannot review it.")


def open_for_review(reviewer: Member, post: Post) -> dict[str, Any]:
    """Everything on a post. The reviewer can no longer be given it, or change their answer."""
    with locked(reviewer.project):
        pass_over(reviewer, post, Skip.Reason.REVIEWED)
    answers = post.answers.select_related("member").prefetch_related("history")
    return {
        "post": post,
        "seen_at": timezone.now(),
        "answers": answers.order_by("pk"),
        "flags": post.skips.filter(reason__in=Skip.FLAGS).select_related("member"),
        "tally": next(tallies(reviewer.project, post), None),
        "steps": visible_steps(reviewer).filter(post=post),
    }


def visible_steps(reviewer: Member) -> QuerySet[Decision]:
    project = reviewer.project
    steps = project.decisions.select_related("post", "annotator", "made_by").order_by("-pk")
    if annotates(reviewer):
        return steps.exclude(
            Exists(project.posts.filter(could_be_given(reviewer), pk=OuterRef("post")))
        )
    return steps


def _rate_disagreement(project: Project) -> None:
    """1 − pairwise F1, for the posts whose answers changed since it was last worked out."""
    stale = project.posts.filter(answer_count__gt=0, disagreement=None)
    pks = list(stale.values_list("pk", flat=True))
    for start in range(0, len(pks), BATCH):
        answers: dict[int, list[frozenset[str]]] = {pk: [] for pk in pks[start : start + BATCH]}
        with locked(project):
            counted = Answer.objects.counted(project).filter(post__in=answers)
            for post, keywords in counted.values_list("post", "keywords"):
                answers[post].append(keyword_set(keywords))
            posts_by_rating = defaultdict(list)
            for post, sets in answers.items():
                shared, total = pair_counts(sets)
                posts_by_rating[1 - shared / total if total else 0.0].append(post)
            for rating, posts in posts_by_rating.items():
                Post.objects.filter(pk__in=posts).update(disagreement=rating)
