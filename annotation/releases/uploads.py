"""Jobs on a file that was sent from a page or through the API."""

from dataclasses import asdict
from typing import Any

from django.core.files.uploadedfile import UploadedFile

from annotation.corpus.files import discard, find_file, source_of
from annotation.corpus.importing import GOLD_MODE, Mode
from annotation.corpus.readers import ReadOptions
from annotation.corpus.readers.options import FOR_GOLD
from annotation.corpus.transfers import keep_upload
from annotation.projects.models import Member
from annotation.releases import jobs
from annotation.releases.archive.checksums import verify
from annotation.releases.importing import import_gold
from kwtweet.jobs.control import start
from kwtweet.jobs.models import Job
from kwtweet.jobs.types import Call


def start_import(member: Member, file: UploadedFile, replace: bool, **said: Any) -> Job:
    options, mode = asdict(FOR_GOLD.build(said)), asdict(GOLD_MODE.build(said))
    call = jobs.IMPORT_GOLD(overwrite=replace, options=options, mode=mode)
    return _start(member, file, "Import gold from", call)


def start_verifying(member: Member, file: UploadedFile) -> Job:
    return _start(member, file, "Verify", jobs.VERIFY())


def import_job(
    job: Job, upload: int, overwrite: bool, options: dict[str, Any], mode: dict | None = None
) -> dict[str, Any]:
    source = source_of(find_file(job.project, upload))
    report = import_gold(job.project, source, ReadOptions(**options), Mode(**mode or {}), overwrite)
    discard(job.project.stored_files.filter(pk=upload))
    return report.as_json()


def verify_job(job: Job, upload: int) -> dict[str, Any]:
    verdict = verify(source_of(find_file(job.project, upload)))
    same = job.project.releases.filter(sha256=verdict.sha256).first()
    discard(job.project.stored_files.filter(pk=upload))
    return asdict(verdict) | {"release": same and same.name}


def _start(member: Member, file: UploadedFile, verb: str, call: Call) -> Job:
    stored = keep_upload(member.project, file)
    call = call.type(upload=stored.pk, **call.arguments)
    return start(call, project=member.project, title=f"{verb} {stored.name}", user=member.user)
