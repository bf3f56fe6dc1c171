"""Imports, exports and hydration as jobs, for the pages and the API."""

from collections.abc import Callable
from dataclasses import asdict
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import FileResponse

from annotation.corpus.exporting import Export, posts_export
from annotation.corpus.files import CHUNK, MAX_UPLOAD, discard, find_file, keep_file, source_of
from annotation.corpus.hydrating import hydration_job
from annotation.corpus.importing import Mode, import_posts
from annotation.corpus.models import StoredFile
from annotation.corpus.readers import Reading, ReadOptions, read_answers, read_posts
from annotation.corpus.readers.sources import check_size
from annotation.corpus.search import find_posts
from annotation.projects.jobs import jobs_of
from annotation.projects.models import Member, Project
from annotation.tagging.exporting import answers_export
from annotation.tagging.importing import import_answers
from kwtweet.errors import InputError, NotFound
from kwtweet.jobs.control import Call, start
from kwtweet.jobs.models import Job, Queue
from kwtweet.tables import TableFormat

POSTS, ANSWERS = "posts", "answers"
READERS: dict[str, Callable[..., Reading[Any]]] = {POSTS: read_posts, ANSWERS: read_answers}
_IMPORTERS = {POSTS: import_posts, ANSWERS: import_answers}

# What takes about a second. More than this is exported by a job, or imported on the long queue.
_QUICK_ROWS = {TableFormat.JSONL: 100_000, TableFormat.CSV: 60_000, TableFormat.XLSX: 5000}
_QUICK_BYTES = 10 * CHUNK


def keep_upload(project: Project, upload: UploadedFile) -> StoredFile:
    check_size(upload.size or 0, MAX_UPLOAD, "The file")
    return keep_file(project, upload.name or "upload", upload)


def start_import(
    member: Member, upload: StoredFile, what: str, options: ReadOptions, mode: Mode
) -> Job:
    arguments = {
        "upload": upload.pk,
        "what": what,
        "options": asdict(options),
        "mode": asdict(mode),
    }
    return _start(
        member,
        import_job,
        arguments,
        title=f"{'Check' if mode.dry_run else 'Import'} {upload.name}",
        queue=Queue.SHORT if upload.size <= _QUICK_BYTES else Queue.LONG,
        admin_only=True,
    )


def import_job(
    job: Job, upload: int, what: str, options: dict[str, Any], mode: dict[str, bool]
) -> dict[str, Any]:
    source = source_of(find_file(job.project, upload))
    report = _IMPORTERS[what](
        job.project, [source], ReadOptions(**options), Mode(**mode), job.report
    )
    if report.is_stored:
        discard(job.project.stored_files.filter(pk=upload))
    return report.as_json()


def export(member: Member, what: str, kind: str, **selection: Any) -> FileResponse | Job:
    """The file itself or, if that would take long, the job that writes it."""
    table, kind = _table(member.project, what, selection), TableFormat(kind)
    if table.count() <= _QUICK_ROWS[kind]:
        return _download(_written(table, kind), _export_name(member.project, what, kind))
    arguments = {"what": what, "kind": kind, "selection": selection}
    title = f"Export {what} as {kind}"
    return _start(
        member, export_job, arguments, title=title, queue=Queue.LONG, admin_only=what == ANSWERS
    )


def export_job(job: Job, what: str, kind: str, selection: dict[str, Any]) -> dict[str, int]:
    project = job.project
    removed = project.posts.exclude(text_removed_at=None)
    removed_before = removed.count()
    with _written(_table(project, what, selection), kind) as file:
        stored = keep_file(project, _export_name(project, what, kind), file)
    if removed.count() != removed_before:
        discard(project.stored_files.filter(pk=stored.pk))
        raise InputError("A post's text was removed meanwhile. Retry, for a file without it.")
    return {"file": stored.pk}


def exported_file(job: Job) -> FileResponse:
    if not (job.is_done and job.function == _path(export_job)):
        raise NotFound("This job has written no file.")
    stored = find_file(job.project, job.result["file"])
    return _download(source_of(stored).open(), stored.name)


def start_hydration(member: Member, recheck: bool, maximum: int) -> Job:
    title = "Check posts for deletions" if recheck else "Hydrate posts"
    arguments = {"recheck": recheck, "maximum": maximum}
    return _start(member, hydration_job, arguments, title=title, queue=Queue.LONG, admin_only=True)


def jobs_running(member: Member, *functions: Any) -> QuerySet[Job]:
    """The jobs that this member may see, of those that run one of these functions."""
    return jobs_of(member).filter(function__in=[_path(function) for function in functions])


def _start(member: Member, function: Any, arguments: dict[str, Any], **details: Any) -> Job:
    return start(
        Call(_path(function), arguments), project=member.project, user=member.user, **details
    )


def _path(function: Any) -> str:
    return f"{function.__module__}.{function.__name__}"


def _table(project: Project, what: str, selection: dict[str, Any]) -> Export:
    if what == ANSWERS:
        return answers_export(project, **selection)
    return posts_export(find_posts(project, **selection))


def _written(table: Export, kind: str) -> IO[bytes]:
    file = SpooledTemporaryFile(32 * CHUNK)  # noqa: SIM115
    table.write(file, kind)
    file.seek(0)
    return file


def _export_name(project: Project, what: str, kind: str) -> str:
    return f"{project.slug}-{what}.{kind}"


def _download(file: IO[bytes], name: str) -> FileResponse:
    content_type = TableFormat(name.rpartition(".")[2]).content_type
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)
