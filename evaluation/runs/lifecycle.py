"""Queue and delete runs."""

from dataclasses import asdict, replace
from pathlib import PurePath

from django.conf import settings as site
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotation.accounts.models import User
from annotation.corpus.files import MAX_UPLOAD, keep_file
from annotation.corpus.readers.sources import check_size
from annotation.projects.models import Member
from annotation.releases.models import Release
from evaluation.extractors.registry import create, listed_methods
from evaluation.runs import jobs
from evaluation.runs.models import MAX_METHOD_NAME, Run
from evaluation.scoring.settings import Settings, choose_baseline, method_list
from evaluation.scoring.study import study_methods
from kwtweet.errors import Forbidden, InputError
from kwtweet.jobs.control import start

MOST_METHODS = 50


def start_run(
    release: Release,
    settings: Settings,
    user: User | None = None,
    predictions: UploadedFile | None = None,
    name: str = "",
) -> Run:
    """`name` is that of the method whose `predictions` are uploaded; by default the file's."""
    methods = method_list(settings.methods) or (study_methods() if settings.study else [])
    uploaded = _upload_name(predictions, name) if predictions else ""
    _check(methods, uploaded, settings)
    language = settings.language or release.language
    settings = replace(
        settings,
        methods=methods,
        language=language,
        spacy_model=site.SPACY_MODELS.get(language, ""),
    )
    project = release.project
    upload = keep_file(project, str(predictions.name), predictions).pk if predictions else None
    with transaction.atomic():
        job = start(
            jobs.PLAN(upload=upload),
            project=project,
            title=f"{'Study of' if settings.study else 'Run on'} {release}",
            user=user,
        )
        return project.runs.create(
            release=release, job=job, options=asdict(settings), uploaded=uploaded
        )


@transaction.atomic
def delete_run(run: Run, member: Member) -> None:
    """Its job goes too, which stops any worker that is still on it."""
    if not member.is_admin and run.job.created_by_id != member.user_id:
        raise Forbidden("Only an admin, or whoever started a run, can delete it.")
    run.delete()
    run.job.delete()


def _upload_name(predictions: UploadedFile, name: str) -> str:
    check_size(predictions.size or 0, MAX_UPLOAD, "The file")
    name = " ".join((name or PurePath(str(predictions.name)).stem).split())
    if name.lower() in {method.name for method in listed_methods()}:
        # On a leaderboard it would pass for that method, and replace its figures.
        raise InputError(f"{name!r} is one of the site's methods. Name the predictions otherwise.")
    return name or "uploaded"


def _check(methods: list[str], uploaded: str, settings: Settings) -> None:
    names = [*methods, *filter(None, [uploaded])]
    choose_baseline(names, settings.baseline)
    if len(names) > MOST_METHODS or max(map(len, names)) > MAX_METHOD_NAME:
        raise InputError(
            f"A run takes {MOST_METHODS} methods at most, of {MAX_METHOD_NAME} characters each."
        )
    for method in methods:
        if ":" in method or settings.max_words:  # only then is it worth importing the method
            create(method, settings.max_words)
