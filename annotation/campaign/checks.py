"""Hidden check posts: everyone is given them, and is scored against the admin's keywords."""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.agreement.overlap import keyword_set, pair_counts
from annotation.corpus.models import Post
from annotation.projects.locking import locked
from annotation.projects.models import Project
from annotation.tagging.answers import find_post
from annotation.tagging.counting import count_surplus_again
from annotation.tagging.models import Answer, CheckPost
from kwtweet.errors import Conflict


class CheckScore(NamedTuple):
    score: float  # mean F1 against the expected keywords
    posts: int


def checks_of(project: Project) -> QuerySet[CheckPost]:
    return CheckPost.objects.filter(post__project=project).select_related("post").order_by("pk")


def add_check(project: Project, post: str, keywords: list[str], every: int) -> CheckPost:
    with locked(project):
        found = find_post(project, post)
        if found.status not in (Post.Status.POOL, Post.Status.UNSAMPLED) or found.answers.exists():
            raise Conflict(f"Post {post!r} has answers or another use. Choose an untouched one.")
        found.status = Post.Status.CHECK
        found.save(update_fields=["status"])
        project.check_every = every
        project.save(update_fields=["check_every"])
        return CheckPost.objects.create(post=found, keywords=keywords)


def remove_check(check: CheckPost) -> None:
    """It becomes an ordinary post, and the first answers it was given count."""
    post, project = check.post, check.post.project
    with locked(project):
        check.delete()
        project.posts.filter(pk=post.pk, status=Post.Status.CHECK).update(status=Post.Status.POOL)
        post.answers.filter(kind=Answer.Kind.CHECK).update(kind=Answer.Kind.SURPLUS)
        count_surplus_again(project)


def check_scores(project: Project) -> dict[int, CheckScore]:
    answers = Answer.objects.filter(member__project=project, kind=Answer.Kind.CHECK)
    scores = defaultdict(list)
    for member, *sides in answers.values_list("member", "keywords", "post__expected__keywords"):
        shared, total = pair_counts([keyword_set(side) for side in sides])
        scores[member].append(shared / total if total else 1.0)
    return {member: CheckScore(fmean(theirs), len(theirs)) for member, theirs in scores.items()}
