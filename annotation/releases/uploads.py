"""Jobs on a file that was sent from a page or through the API."""

from dataclasses import asdict
from typing import Any

from django.core.files.uploadedfile import UploadedFile

from annotation.corpus.command_options import read_options
from annotation.corpus.files import discard, find_file, source_of
from annotation.corpus.readers import ReadOptions
from annotation.corpus.transfers import keep_upload
from annotation.projects.models import Member
from annotation.releases.archive.checksums import verify
from annotation.releases.importing import import_gold
from kwtweet.jobs.control import Call, start
from kwtweet.jobs.models import Job

IMPORT_JOB = f"{__name__}.import_job"
VERIFY_JOB = f"{__name__}.verify_job"


def start_import(
    member: Member, file: UploadedFile, replace: bool = False, column: str = "", **reading: Any
) -> Job:
    options = asdict(read_options([one for one in column.split(",") if one.strip()], **reading))
    return _start(member, file, "Import gold from", IMPORT_JOB, overwrite=replace, options=options)


def start_verifying(member: Member, file: UploadedFile) -> Job:
    return _start(member, file, "Verify", VERIFY_JOB)


def import_job(job: Job, upload: int, overwrite: bool, options: dict[str, Any]) -> dict[str, Any]:
    source = source_of(find_file(job.project, upload))
    report = import_gold(job.project, source, ReadOptions(**options), overwrite=overwrite)
    discard(job.project.stored_files.filter(pk=upload))
    return report.as_json()


def verify_job(job: Job, upload: int) -> dict[str, Any]:
    verdict = verify(source_of(find_file(job.project, upload)))
    same = job.project.releases.filter(sha256=verdict.sha256).first()
    discard(job.project.stored_files.filter(pk=upload))
    return asdict(verdict) | {"release": same and same.name}


def _start(member: Member, file: UploadedFile, verb: str, function: str, **more: Any) -> Job:
    stored = keep_upload(member.project, file)
    return start(
        Call(function, {"upload": stored.pk, **more}),
        project=member.project,
        title=f"{verb} {stored.name}",
        user=member.user,
        admin_only=function == IMPORT_JOB,
    )
