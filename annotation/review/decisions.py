"""The steps a reviewer can take, and their undoing."""

from django.utils import timezone

from annotation.corpus.models import Post
from annotation.projects.locking import locked
from annotation.projects.models import Member
from annotation.review.models import Decision
from annotation.review.queue import check_may_review
from annotation.review.tally import tallies
from annotation.tagging.counting import drop_needless_leases
from kwtweet.errors import Conflict, InputError
from kwtweet.text.normalise import normalise

Action = Decision.Action


def rule_on_keyword(
    reviewer: Member,
    post: Post,
    action: str,
    keyword: str,
    replacement: str = "",
    everywhere: bool = False,
) -> Decision:
    """Accept, drop or correct one of the post's keywords. A correction into another is a merge."""
    check_may_review(reviewer, post)
    votes = [vote for tally in tallies(post.project, post) for vote in tally.votes + tally.dropped]
    forms = {normalise(vote.keyword) for vote in votes}
    if normalise(keyword) not in forms:
        raise Conflict(f"This post has no keyword {keyword!r} now. Reload the page.")
    if action == Action.CORRECT:
        if not normalise(replacement):
            raise InputError("Type the keyword that it should become.")
        if normalise(replacement) in forms - {normalise(keyword)}:
            action = Action.MERGE
    else:
        replacement = ""
    scope = None if everywhere else post
    return _record(reviewer, action, post=scope, keyword=keyword, replacement=replacement)


def finish(reviewer: Member, post: Post) -> Decision:
    check_may_review(reviewer, post)
    return _record(reviewer, Action.FINISH, post=post)


def withdraw(reviewer: Member, post: Post) -> Decision:
    """Nobody is given the post any more, and it stays out of gold."""
    project = reviewer.project
    with locked(project):
        if project.decisions.filter(action=Action.WITHDRAW, post=post, undone_at=None).exists():
            raise Conflict("This post is withdrawn already.")
        leasable = project.posts.filter(status__in=[Post.Status.POOL, Post.Status.UNSAMPLED])
        leasable.filter(pk=post.pk).update(status=Post.Status.WITHDRAWN)
        drop_needless_leases(project)
        return _record(reviewer, Action.WITHDRAW, post=post)


def exclude(reviewer: Member, annotator: Member) -> Decision:
    """Their answers stay out of gold, and they are given no more posts."""
    with locked(reviewer.project):
        if not Member.objects.filter(pk=annotator.pk, is_excluded=False).update(is_excluded=True):
            raise Conflict(f"{annotator} is excluded already.")
        annotator.leases.all().delete()
        return _record(reviewer, Action.EXCLUDE, annotator=annotator)


def undo(reviewer: Member, decision: Decision) -> None:
    project = reviewer.project
    with locked(project):
        standing = project.decisions.filter(pk=decision.pk, undone_at=None)
        if not standing.update(undone_by=reviewer, undone_at=timezone.now()):
            raise Conflict("This step was undone already.")
        if decision.action == Action.WITHDRAW:
            post = project.posts.filter(decisions=decision, status=Post.Status.WITHDRAWN)
            post.filter(text="").update(status=Post.Status.NO_TEXT)
            post.update(status=Post.Status.POOL)
        elif decision.annotator_id:
            project.members.filter(pk=decision.annotator_id).update(is_excluded=False)


def _record(reviewer: Member, action: str, **subject: object) -> Decision:
    return reviewer.project.decisions.create(made_by=reviewer, action=action, **subject)
