"""Nobody sees gold or an extractor's keywords for a post that they may yet tag."""

from django.db.models import QuerySet

from annotation.corpus.models import Post
from annotation.projects.models import Member
from annotation.review.queue import annotates
from annotation.tagging.assignment import could_be_given


def is_tagging(member: Member) -> bool:
    """Of those who can reach such keywords, only admins are given posts."""
    return member.is_admin and annotates(member)


def withheld_from(member: Member) -> QuerySet[Post]:
    posts = member.project.posts
    return posts.filter(could_be_given(member)) if is_tagging(member) else posts.none()


def withheld_ids(member: Member) -> set[str]:
    return set(withheld_from(member).values_list("external_id", flat=True))
