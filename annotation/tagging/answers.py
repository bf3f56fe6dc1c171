"""Store what an annotator sends. Each function can be called twice with the same effect as once."""

from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.corpus.models import Post
from annotation.projects.locking import locked
from annotation.projects.models import Member, Project
from annotation.tagging.assignment import Batch, top_up
from annotation.tagging.counting import count_surplus_again, drop_excess, is_counted, recount
from annotation.tagging.models import Answer, EarlierAnswer, Lease, Skip, WithdrawnAnswer
from kwtweet.errors import InputError
from kwtweet.rows import change, first_where, insert
from kwtweet.text.normalise import distinct_keywords, normalise

MAX_KEYWORD_LENGTH = 300

_END_LEASE = "DELETE FROM tagging_lease WHERE post_id = %s AND member_id = %s"
_COUNT_ANSWER = (
    "UPDATE corpus_post SET answer_count = answer_count + 1, disagreement = NULL WHERE id = %s"
)


def save_answer(
    member: Member,
    post: str,
    keywords: Sequence[str],
    revision: int | None = None,
    seconds: float | None = None,
    guidelines: int | None = None,
) -> Batch:
    """Store a first answer or a correction, and return the member's next posts."""
    with locked(member.project):
        found = find_post(member.project, post)
        keywords = checked_keywords(member.project, keywords, found.text_language)
        answer = new_answer(member, found, keywords, seconds, guidelines)
        answer.revision = 1 if revision is None else revision
        if end_lease(member, found):
            add_answer(answer)
        elif earlier := Answer.objects.filter(post=found, member=member).first():
            correct_answer(earlier, keywords, revision)
        else:
            add_late_answer(answer)
        return top_up(member)


def skip_post(member: Member, post: str, reason: str = Skip.Reason.SKIPPED) -> Batch:
    """Hand the post to someone else, with a flag for the reviewers if the reason is one."""
    with locked(member.project):
        pass_over(member, find_post(member.project, post), reason)
        return top_up(member)


def pass_over(member: Member, post: Post, reason: str) -> None:
    skip, _ = Skip.objects.get_or_create(post=post, member=member, defaults={"reason": reason})
    if reason in Skip.FLAGS and skip.reason != reason:
        skip.reason, skip.created_at = reason, timezone.now()
    skip.saw_answers |= reason == Skip.Reason.REVIEWED
    skip.save()
    end_lease(member, post)


def checked_keywords(project: Project, keywords: Sequence[str], language: str = "") -> list[str]:
    """The keywords as typed and in order, a repeated one counted once."""
    if project.question:
        if list(keywords) not in (["yes"], ["no"]):
            raise InputError('This project asks a question: answer ["yes"] or ["no"].')
        return list(keywords)
    for position, keyword in enumerate(keywords, 1):
        if position > project.max_keywords:
            message = _(
                "An answer has at most %(most)d keywords, and this one has %(given)d: "
                "keyword %(position)d, %(keyword)r, is one too many."
            )
            counts = {"most": project.max_keywords, "given": len(keywords), "position": position}
            raise InputError(message % (counts | {"keyword": keyword[:50]}))
        if len(keyword) > MAX_KEYWORD_LENGTH:
            raise InputError(f"Keyword {position} is over {MAX_KEYWORD_LENGTH} characters long.")
        if not normalise(keyword):
            raise InputError(f"Keyword {position}, {keyword!r}, is empty or only punctuation.")
    return list(distinct_keywords(keywords, project.language or language).values())


def find_post(project: Project, external_id: str) -> Post:
    post = first_where(Post, "project_id = %s AND external_id = %s", project.pk, external_id)
    if post is None:
        raise InputError(f"The project {project.slug!r} has no post {external_id!r}.")
    if not post.text:
        raise InputError(
            _("Post %(id)r has no text, so it cannot be tagged.") % {"id": external_id}
        )
    return post


def end_lease(member: Member, post: Post) -> bool:
    """Whether they held the post, in which case they have neither answered nor skipped it."""
    return change(_END_LEASE, post.pk, member.pk) > 0


def new_answer(
    member: Member, post: Post, keywords: list[str], seconds: float | None, guidelines: int | None
) -> Answer:
    current = member.project.guidelines_version
    version = min(guidelines or current, current)
    return Answer(
        post=post, member=member, keywords=keywords, seconds=seconds, guidelines_version=version
    )


def add_answer(answer: Answer) -> None:
    post, member, project = answer.post, answer.member, answer.member.project
    has_room = post.status == Post.Status.POOL and post.answer_count < project.answers_per_post
    if post.status == Post.Status.CHECK:
        answer.kind = Answer.Kind.CHECK
    elif not (has_room and is_counted(member)):
        answer.kind = Answer.Kind.SURPLUS
    elif answer.guidelines_version >= project.first_counted_version:
        change(_COUNT_ANSWER, post.pk)
    insert(answer)


def add_late_answer(answer: Answer) -> None:
    """With no lease, it may take a place that has since been promised to another."""
    _check_not_reviewed(answer)
    answer.member.refresh_from_db(fields=["is_excluded"])  # excluding them ended their leases
    add_answer(answer)
    drop_excess(answer.member.project, Lease.objects.filter(post=answer.post))


def correct_answer(answer: Answer, keywords: list[str], revision: int | None = None) -> None:
    if revision is not None and revision <= answer.revision:
        return
    if keywords != answer.keywords:
        _check_not_reviewed(answer)
        EarlierAnswer.objects.create(answer=answer, keywords=answer.keywords)
        answer.keywords = keywords
        answer.edited_at = timezone.now()
        answer.revision += 1
        Post.objects.filter(pk=answer.post_id).update(disagreement=None)
    answer.revision = revision or answer.revision
    answer.save()


def withdraw_answer(answer: Answer) -> None:
    _check_not_reviewed(answer)
    post, project = answer.post, answer.member.project
    earlier = answer.history.order_by("pk").values_list("keywords", flat=True)
    for keywords in [*earlier, answer.keywords]:
        WithdrawnAnswer.objects.create(post=post, member=answer.member, keywords=keywords)
    answer.delete()
    recount(project, Post.objects.filter(pk=post.pk))
    if post.answers.filter(kind=Answer.Kind.SURPLUS).exists():
        count_surplus_again(project)


def _check_not_reviewed(answer: Answer) -> None:
    skips = Skip.objects.filter(post=answer.post_id, member=answer.member_id)
    if skips.filter(saw_answers=True).exists():
        raise InputError(_("You have seen the other answers to this post in review."))
