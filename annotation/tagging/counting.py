"""Bring posts' answer counts and leases back in line after a change made in bulk."""

from collections import Counter

from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.corpus.models import Post
from annotation.projects.locking import locked
from annotation.projects.models import Project
from annotation.tagging.models import Answer, Lease


def recount(project: Project, posts: QuerySet[Post]) -> None:
    """Call after adding answers to these posts other than through `answers.save_answer`."""
    counted = Answer.objects.counting(project).filter(post=OuterRef("pk"))
    count = counted.values("post").annotate(answers=Count("pk")).values("answers")
    with locked(project):
        posts.update(answer_count=Coalesce(Subquery(count), 0), disagreement=None)
        drop_needless_leases(project)


def drop_needless_leases(project: Project) -> None:
    """End leases on posts that left the pool, or that no longer have room for them."""
    leases = Lease.objects.filter(member__project=project)
    own_answer = Answer.objects.filter(post=OuterRef("post"), member=OuterRef("member"))
    leases.filter(Exists(own_answer)).delete()
    leases.exclude(post__status__in=[Post.Status.POOL, Post.Status.CHECK]).delete()
    drop_excess(project, leases)


def drop_excess(project: Project, leases: QuerySet[Lease]) -> None:
    """Where a post has more leases than open places, the most recently renewed ones stay."""
    in_pool = leases.filter(post__status=Post.Status.POOL).order_by("-renewed_at")
    held: Counter[int] = Counter()
    excess = []
    for pk, post, answers in in_pool.values_list("pk", "post", "post__answer_count"):
        held[post] += 1
        if answers + held[post] > project.answers_per_post:
            excess.append(pk)
    Lease.objects.filter(pk__in=excess).delete()


def count_surplus_again(project: Project) -> None:
    """After places have opened: surplus answers that could have counted fill them."""
    surplus = Answer.objects.filter(
        member__project=project,
        kind=Answer.Kind.SURPLUS,
        member__is_excluded=False,
        post__status=Post.Status.POOL,
        post__answer_count__lt=project.answers_per_post,
        guidelines_version__gte=project.first_counted_version,
    )
    with locked(project):
        for answer in surplus.order_by("pk"):
            post = project.posts.filter(pk=answer.post_id)
            if post.filter(answer_count__lt=project.answers_per_post).update(
                answer_count=F("answer_count") + 1, disagreement=None
            ):
                Answer.objects.filter(pk=answer.pk).update(kind=Answer.Kind.REGULAR)
        drop_needless_leases(project)
