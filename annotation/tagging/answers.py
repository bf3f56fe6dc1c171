"""Store what an annotator sends. Each function can be called twice with the same effect as once."""

from collections.abc import Sequence

from django.db.models import F
from django.utils import timezone

from annotation.corpus.models import Post
from annotation.projects.locking import locked
from annotation.projects.models import Member, Project
from annotation.tagging.assignment import Batch, top_up
from annotation.tagging.counting import drop_excess
from annotation.tagging.models import Answer, EarlierAnswer, Lease, Skip
from kwtweet.errors import InputError
from kwtweet.text.normalise import distinct, normalise

MAX_KEYWORD_LENGTH = 300


def save_answer(
    member: Member,
    post: str,
    keywords: Sequence[str],
    revision: int | None = None,
    seconds: float | None = None,
    guidelines: int | None = None,
) -> Batch:
    """Store a first answer or a correction, and return the member's next posts."""
    project = member.project
    keywords = checked_keywords(project, keywords)
    version = min(guidelines or project.guidelines_version, project.guidelines_version)
    with locked(project):
        answer = Answer(
            post=find_post(project, post),
            member=member,
            keywords=keywords,
            revision=1 if revision is None else revision,
            guidelines_version=version,
            seconds=seconds,
        )
        theirs = {"post": answer.post_id, "member": member.pk}
        was_leased, _ = Lease.objects.filter(**theirs).delete()
        if was_leased:
            _add(answer)
        elif earlier := Answer.objects.filter(**theirs).first():
            _correct(earlier, keywords, revision)
        else:
            # It came late, and may take a place that has since been promised to another.
            _check_not_reviewed(answer)
            member.refresh_from_db(fields=["is_excluded"])  # excluding them ended their leases
            _add(answer)
            drop_excess(project, Lease.objects.filter(post=answer.post))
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
    Lease.objects.filter(post=post, member=member).delete()


def checked_keywords(project: Project, keywords: Sequence[str]) -> list[str]:
    """The keywords as typed and in order, a repeated one counted once."""
    if project.question:
        if list(keywords) not in (["yes"], ["no"]):
            raise InputError('This project asks a question: answer ["yes"] or ["no"].')
        return list(keywords)
    for position, keyword in enumerate(keywords, 1):
        if position > project.max_keywords:
            raise InputError(
                f"An answer has at most {project.max_keywords} keywords, and this one has "
                f"{len(keywords)}: keyword {position}, {keyword[:50]!r}, is one too many."
            )
        if len(keyword) > MAX_KEYWORD_LENGTH:
            raise InputError(f"Keyword {position} is over {MAX_KEYWORD_LENGTH} characters long.")
        if not normalise(keyword):
            raise InputError(f"Keyword {position}, {keyword!r}, is empty or only punctuation.")
    return list(distinct(keywords).values())


def find_post(project: Project, external_id: str) -> Post:
    try:
        post = Post.objects.get(project=project, external_id=external_id)
    except Post.DoesNotExist:
        raise InputError(f"The project {project.slug!r} has no post {external_id!r}.") from None
    if not post.text:
        raise InputError(f"Post {external_id!r} has no text, so it cannot be tagged.")
    return post


def _add(answer: Answer) -> None:
    post, member, project = answer.post, answer.member, answer.member.project
    has_room = post.status == Post.Status.POOL and post.answer_count < project.answers_per_post
    if post.status == Post.Status.CHECK:
        answer.kind = Answer.Kind.CHECK
    elif member.is_excluded or (member.is_model and not project.counts_models) or not has_room:
        answer.kind = Answer.Kind.SURPLUS
    elif answer.guidelines_version >= project.first_counted_version:
        Post.objects.filter(pk=post.pk).update(
            answer_count=F("answer_count") + 1, disagreement=None
        )
    answer.save()


def _check_not_reviewed(answer: Answer) -> None:
    skips = Skip.objects.filter(post=answer.post_id, member=answer.member_id)
    if skips.filter(saw_answers=True).exists():
        raise InputError("You have seen the other answers to this post in review.")


def _correct(answer: Answer, keywords: list[str], revision: int | None) -> None:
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
