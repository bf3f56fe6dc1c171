"""An admin who is tagging sees no answer or extracted keyword of a post that they could be given.

Review, runs, models' output and the explorer all follow this one rule.
"""

from django.db.models import QuerySet
from django.utils import timezone

from annotation.corpus.models import Post
from annotation.projects.locking import locked
from annotation.projects.models import Member
from annotation.tagging.assignment import could_be_given
from kwtweet.errors import Conflict


def is_tagging(member: Member) -> bool:
    """From an admin's first answer until they stop. Other roles either tag or see such things."""
    since = member.stopped_tagging_at
    answers = member.answers.filter(is_imported=False)
    return member.is_admin and (answers.filter(created_at__gt=since) if since else answers).exists()


def stop_tagging(member: Member) -> None:
    """Their answers stay, and the posts that they hold go to others."""
    with locked(member.project):
        member.leases.all().delete()
        member.stopped_tagging_at = timezone.now()
        member.save(update_fields=["stopped_tagging_at"])


def withheld_from(member: Member) -> QuerySet[Post]:
    posts = member.project.posts
    return posts.filter(could_be_given(member)) if is_tagging(member) else posts.none()


def withheld_ids(member: Member) -> set[str]:
    return set(withheld_from(member).values_list("external_id", flat=True))


def check_something_left(shown: int, withheld: int) -> None:
    """So that an empty download is not taken for an empty result."""
    if withheld and not shown:
        raise Conflict(
            "You are tagging, and could still be given every one of these posts. "
            "To see their keywords, choose “Stop tagging” on the project's Review page."
        )
