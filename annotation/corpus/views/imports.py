"""Upload a file, see how it reads, import it, and see what was done."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation.corpus import jobs, transfers
from annotation.corpus.files import find_file, source_of
from annotation.corpus.import_forms import ImportForm, UploadForm
from annotation.corpus.readers.preview import Preview, preview_of
from annotation.projects.access import ADMINS, MemberRequest, project_page
from annotation.projects.job_views import jobs_of
from annotation.projects.models import Project
from kwtweet.errors import InputError
from kwtweet.jobs.models import Job
from kwtweet.tables import TableFormat, table_bytes
from kwtweet.web.forms import errors_on, fields_of, form_data
from kwtweet.web.pages import download

LISTED = 50


@project_page(ADMINS)
def upload(request: MemberRequest, project: Project) -> HttpResponse:
    form = UploadForm(form_data(request), request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            stored = transfers.keep_upload(project, form.cleaned_data["file"])
            return redirect(_preview_url(project, stored.pk, form.cleaned_data["what"]))
    earlier = jobs_of(request.member, *jobs.IMPORTS)[:10]
    return render(request, "corpus/upload.html", {"form": form, "earlier": earlier})


@project_page(ADMINS)
def preview(request: MemberRequest, project: Project, upload: int) -> HttpResponse:
    stored = find_file(project, upload)
    table = transfers.table_named(*request.GET)
    form = ImportForm(request.POST, table)
    read = Preview()
    if form.is_valid():
        with errors_on(form):
            options = form.options()
            read = preview_of(source_of(stored), table.read, options)
            if read.offered_encoding:
                form.offer_encoding(read.offered_encoding)
            if read.error:
                raise InputError(read.error)
            # An encoding that has only just been offered has not been seen yet.
            if "import" in request.POST and not read.offered_encoding:
                mode = table.mode.build(form.cleaned_data)
                job = transfers.start_import(request.member, stored, table, options, mode)
                return redirect("corpus:import-job", project.slug, job.pk)
    form.offer_columns(read.layout)
    context = {
        "stored": stored,
        "what": table.name,
        "form": form,
        "read": read,
        "reading_fields": [
            each
            for each in fields_of(form, table.reading)
            if not (each.name == "encoding" and read.offered_encoding)
        ],
        "mode_fields": fields_of(form, table.mode),
    }
    return render(request, "corpus/preview.html", context)


@project_page(ADMINS)
def import_job(request: MemberRequest, project: Project, job: int) -> HttpResponse:
    found = _import_job(request, job)
    upload, what = found.arguments["upload"], found.arguments["what"]
    problems = _problems(found)
    context = {
        "job": found,
        "what": what,
        "problems": problems[:LISTED],
        "problem_count": len(problems),
        "again": project.stored_files.filter(pk=upload).exists()
        and _preview_url(project, upload, what),
    }
    return render(request, "corpus/import.html", context)


@project_page(ADMINS)
def rejected_rows(request: MemberRequest, project: Project, job: int) -> HttpResponse:
    header = ("file", "line", "reason")
    rows = ([row[name] for name in header] for row in _problems(_import_job(request, job)))
    return download(table_bytes(header, rows, "csv"), "rejected.csv", TableFormat.CSV.content_type)


def _import_job(request: MemberRequest, pk: int) -> Job:
    return get_object_or_404(jobs_of(request.member, *jobs.IMPORTS), pk=pk)


def _problems(job: Job) -> list[dict[str, Any]]:
    return job.result["rejected"] + job.result["conflicts"] if job.is_done else []


def _preview_url(project: Project, upload: int, what: str) -> str:
    return reverse("corpus:preview", args=[project.slug, upload]) + f"?{what}"
