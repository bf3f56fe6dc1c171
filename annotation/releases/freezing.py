"""Create a release, and publish or withdraw it."""

import hashlib
from dataclasses import asdict
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.projects.models import Member, Project
from annotation.releases import jobs
from annotation.releases.archive.card import data_card
from annotation.releases.archive.contents import About, DataSet
from annotation.releases.archive.writer import write_archive
from annotation.releases.draft import Draft
from annotation.releases.models import Contents, Release
from annotation.releases.privacy import redact
from annotation.releases.rule import GoldRule
from annotation.tagging.guidelines import current_guidelines
from annotation.tagging.models import Answer
from kwtweet.errors import Conflict, InputError
from kwtweet.jobs.control import start
from kwtweet.jobs.models import Job
from kwtweet.signature import data_hash


def create_release(
    project: Project, name: str, rule: GoldRule | None = None, **about: str
) -> Release:
    """Freeze the project's gold. Asking again for the very same release gives the one there is."""
    rule, said = (rule or GoldRule()).for_project(project), About(name=name.strip(), **about)
    draft = Draft(project, rule)
    summary, items = draft.summary(), draft.items()
    if not items:
        raise InputError(_nothing_to_release(summary))
    digest = data_hash([item.id, item.keywords, item.answers, item.is_model] for item in items)
    identity = asdict(said) | {"project": project, "rule": asdict(rule), "data_hash": digest}
    if same := Release.objects.filter(**identity).first():
        return same
    _check_free(project, said.name)
    now = timezone.now()
    data = DataSet(
        about=said,
        created=now.date(),
        language=project.language,
        items=items,
        rule=str(rule),
        summary=summary,
        agreement=_agreement(draft),
        guidelines=_guidelines(project),
        data_hash=digest,
    )
    archive = write_archive(data)
    try:
        with transaction.atomic():
            release = Release.objects.create(
                **identity,
                language=data.language,
                summary=summary,
                agreement=data.agreement,
                is_model_labelled=bool(summary["models"] or summary["model_imported"]),
                sha256=hashlib.sha256(archive).hexdigest(),
                size=len(archive),
                created_at=now,
            )
            Contents.objects.create(
                release_id=release.pk,  # not the object, which would keep the archive in memory
                items=[[item.id, item.keywords] for item in items],
                model_labelled=[item.id for item in items if item.is_model],
                card=data_card(data),
                archive=archive,
            )
    except IntegrityError:
        _check_free(project, said.name)
        raise
    return release


def start_release(member: Member, about: About, rule: GoldRule) -> Job:
    _check_free(member.project, about.name)
    call = jobs.CREATE(rule=asdict(rule), **asdict(about))
    title = f"Create the release {about.name}"
    return start(call, project=member.project, title=title, user=member.user)


def release_job(job: Job, rule: dict[str, Any], **about: str) -> dict[str, int]:
    return {"release": create_release(job.project, rule=GoldRule(**rule), **about).pk}


def publish(release: Release) -> None:
    first_time = Coalesce("published_at", timezone.now())
    Release.objects.filter(pk=release.pk).update(published_at=first_time, withdrawn_at=None)
    release.refresh_from_db()


def withdraw(release: Release) -> None:
    """Its public page stays, for those who cited it, and says that it was withdrawn."""
    if not release.is_public:
        raise Conflict(f"{release} is not public.")
    release.withdrawn_at = timezone.now()
    release.save(update_fields=["withdrawn_at"])


def _check_free(project: Project, name: str) -> None:
    if project.releases.filter(name=name).exists():
        raise Conflict(
            f"There is already a release called {name!r}, and a release never changes. "
            "Choose another name."
        )


def _nothing_to_release(summary: dict[str, Any]) -> str:
    reasons = "; ".join(f"{row['reason']}: {row['posts']:,}" for row in summary["left_out"])
    return "No post meets the rule, so there is nothing to release. " + (
        f"Left out: {reasons}." if reasons else "The project has no posts."
    )


def _agreement(draft: Draft) -> dict[str, Any] | None:
    if not any(len(post.answers) > 1 for post in draft.answered.values()):
        return None
    from annotation.agreement.measures import summary

    return summary(draft.answered.values(), draft.project.language)


def _guidelines(project: Project) -> dict[int, str]:
    current_guidelines(project)  # the default ones are stored when they are first asked for
    given_here = Answer.objects.counted(project).filter(is_imported=False)
    used = project.guidelines.filter(version__in=given_here.values("guidelines_version"))
    return {row.version: redact(row.text, project) for row in used.order_by("version")}
