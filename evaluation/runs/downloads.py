"""A finished run's files, for its page and the API."""

import io
import mimetypes
import zipfile

from django.http import HttpResponse

from annotation.projects.models import Member
from evaluation.runs import predictions
from evaluation.runs.models import Result, Run
from evaluation.withholding import withheld_ids
from kwtweet.errors import Conflict, NotFound, unknown
from kwtweet.tables import TableFormat, table_bytes
from kwtweet.web.images import svg_response
from kwtweet.web.pages import download

EVERYTHING = "report.zip"


def report_file(run: Run, name: str) -> HttpResponse:
    """One of the files that `kwtweet study --output` writes, or a zip of them all."""
    from evaluation.scoring.formats import report_files

    if run.report is None:
        raise Conflict("This run has no report yet.")
    charts = {file.name: bytes(file.content) for file in run.job.files.all()}
    files = report_files(run.report, charts)
    filename = f"run-{run.pk}-{name.rpartition('/')[2]}"
    if name == EVERYTHING:
        return download(_zipped(files), filename, "application/zip")
    if name not in files:
        raise NotFound(unknown("file", name, [EVERYTHING, *files]))
    if name.endswith(".svg"):
        return svg_response(files[name], filename)
    return download(files[name], filename, mimetypes.guess_type(name)[0] or "text/plain")


def predictions_file(result: Result, reader: Member) -> HttpResponse:
    hidden = withheld_ids(reader)
    rows = (
        (post, keywords[result.method])
        for post, keywords in predictions.stored(result.run).items()
        if result.method in keywords and post not in hidden
    )
    content = table_bytes(["id", "keywords"], rows, TableFormat.JSONL, versioned=True)
    return download(content, f"predictions-{result.pk}.jsonl", TableFormat.JSONL.content_type)


def _zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()
