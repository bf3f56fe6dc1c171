"""Paid studies: who took part, when they are done, and what they did."""

from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.campaign.checks import check_scores
from annotation.joining.models import Crowd, Participant
from annotation.projects.invitations import invite
from annotation.projects.models import Invitation, Member, Project, Role
from annotation.tagging.assignment import resume
from annotation.tagging.models import Answer, Skip
from kwtweet.errors import Conflict

COLUMNS = (
    "participant", "annotator", "member", "invitation", "answers", "skips", "seconds",
    "check_score", "check_posts", "is_excluded", "joined_at", "completed_at",
)  # fmt: skip


@transaction.atomic
def invite_crowd(admin: Member, days: int, max_uses: int, **settings: Any) -> Crowd:
    invitation = invite(admin, Role.ANNOTATOR, days, max_uses)
    return Crowd.objects.create(invitation=invitation, **settings)


def crowds_of(project: Project) -> QuerySet[Crowd]:
    crowds = Crowd.objects.filter(invitation__project=project)
    return crowds.select_related("invitation").order_by("-pk")


def crowd_of(invitation: Invitation) -> Crowd | None:
    return Crowd.objects.filter(invitation=invitation).first()


def check_is_new(project: Project, external_id: str) -> None:
    """Ids are no secret, so one never opens an account. Nor does it get a second set of answers."""
    known = Participant.objects.filter(member__project=project, external_id__iexact=external_id)
    if external_id and known.exists():
        raise Conflict(
            _(
                "This participant id has already joined. Go on in the browser where you began, "
                "or open your personal link. The project's admin can send you a new one."
            )
        )


def add_participant(crowd: Crowd, member: Member, external_id: str) -> None:
    """Needs `locked`."""
    check_is_new(member.project, external_id)
    assert member.user
    Participant.objects.create(
        crowd=crowd, member=member, user=member.user, external_id=external_id
    )
    member.quota = crowd.quota
    member.save(update_fields=["quota"])


def complete(participant: Participant) -> bool:
    """Whether they have earned the code: by their number of posts, or by all there were to do."""
    member = participant.member
    if not participant.completed_at and member.read_version:
        if not (member.quota and member.answers.count() >= member.quota):
            batch = resume(member)
            if batch.posts or batch.is_paused:
                return False
        participant.completed_at = timezone.now()
        participant.save(update_fields=["completed_at"])
    return participant.completed_at is not None


def participant_rows(project: Project) -> list[dict[str, Any]]:
    """One dict of `COLUMNS` for each participant."""
    ours = {"member__project": project, "member__participant__isnull": False}
    answers = Answer.objects.filter(**ours).values_list("member")
    counts = dict(answers.annotate(Count("pk")))
    seconds = dict(answers.annotate(Sum("seconds")))
    skips = dict(Skip.objects.filter(**ours).values_list("member").annotate(Count("pk")))
    checks = check_scores(project)
    participants = Participant.objects.filter(member__project=project).order_by("pk")
    rows = []
    for participant in participants.select_related("member", "crowd"):
        member = participant.member
        check = checks.get(member.pk)
        cells = (
            participant.external_id,
            member.name,
            member.pk,
            participant.crowd.invitation_id,
            counts.get(member.pk, 0),
            skips.get(member.pk, 0),
            round(seconds.get(member.pk) or 0),
            check.value if check else None,
            check.posts if check else 0,
            member.is_excluded,
            member.joined_at,
            participant.completed_at,
        )
        rows.append(dict(zip(COLUMNS, cells, strict=True)))
    return rows
