from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from annotation.projects.access import RESEARCHERS, MemberRequest, project_page
from annotation.projects.models import Project
from annotation.releases.models import Release
from evaluation.runs.downloads import EVERYTHING, predictions_file, report_file
from evaluation.runs.forms import ComparisonForm, ReleaseForm, RunForm
from evaluation.runs.leaderboard import leaderboards, results_of
from evaluation.runs.lifecycle import delete_run, start_run
from evaluation.runs.models import Run
from evaluation.scoring.settings import Settings
from kwtweet.jobs.models import Job
from kwtweet.web.forms import cleaned, errors_on, form_data
from kwtweet.web.pages import paginate

POSTS_A_PAGE = 20


def runs_of(project: Project) -> QuerySet[Run]:
    return project.runs.select_related("job", "release").defer(*Run.BULKY)


@project_page(RESEARCHERS)
def run_list(request: MemberRequest, project: Project) -> HttpResponse:
    """The leaderboard of the release that was run last."""
    latest = runs_of(project).first()
    return _leaderboard(request, project, latest.release if latest else project.releases.first())


@project_page(RESEARCHERS)
def leaderboard(request: MemberRequest, project: Project, release: int) -> HttpResponse:
    return _leaderboard(request, project, get_object_or_404(project.releases, pk=release))


def _leaderboard(request: MemberRequest, project: Project, release: Release | None) -> HttpResponse:
    runs = runs_of(project).filter(release=release)
    context = {
        "release": release,
        "releases": project.releases.only("name", "project"),
        "boards": leaderboards(release) if release else [],
        "active": runs.filter(job__status__in=Job.ACTIVE).first(),
        "page": paginate(request, runs, 20),
    }
    return render(request, "runs/list.html", context)


@project_page(RESEARCHERS)
def new_run(request: MemberRequest, project: Project) -> HttpResponse:
    initial = {"release": request.GET.get("release")}
    form = RunForm(project, form_data(request), request.FILES or None, initial=initial)
    if form.is_valid():
        data = form.cleaned_data
        with errors_on(form):
            settings = form.settings()
            return redirect(
                start_run(
                    data["release"], settings, request.user, data["predictions"], data["name"]
                )
            )
    return render(request, "runs/new.html", {"form": form, "can_run": project.releases.exists()})


@project_page(RESEARCHERS)
@require_POST
def new_study(request: MemberRequest, project: Project) -> HttpResponse:
    release = cleaned(ReleaseForm(project, request.POST))["release"]
    return redirect(start_run(release, Settings(study=True), request.user))


@project_page(RESEARCHERS)
def run_page(request: MemberRequest, project: Project, run: int) -> HttpResponse:
    found = get_object_or_404(runs_of(project), pk=run)
    context: dict[str, Any] = {"run": found, "job": found.job}
    if found.job.is_done and (report := found.report):
        from evaluation.scoring.formats import html
        from evaluation.scoring.paragraph import methods_paragraph
        from evaluation.scoring.tables import all_tables

        charts = set(found.job.files.values_list("name", flat=True))
        links = {
            result.method: result.get_absolute_url()
            for result in results_of(project).filter(run=found)
        }
        context |= {
            "report": report,
            "paragraph": methods_paragraph(report),
            "tables": [
                (table, mark_safe(html.table(table, links)), table.name in charts)
                for table in all_tables(report)
            ],
        }
    return render(request, "runs/run.html", context)


@project_page(RESEARCHERS)
@require_POST
def delete(request: MemberRequest, project: Project, run: int) -> HttpResponse:
    found = get_object_or_404(runs_of(project), pk=run)
    name = str(found)
    delete_run(found, request.member)
    messages.success(request, f"{name} was deleted.")
    return redirect("runs:leaderboard", project.slug, found.release_id)


@project_page(RESEARCHERS)
def file(request: MemberRequest, project: Project, run: int) -> HttpResponse:
    found = get_object_or_404(runs_of(project), pk=run)
    return report_file(found, request.GET.get("name", EVERYTHING))


@project_page(RESEARCHERS)
def result_page(request: MemberRequest, project: Project, result: int) -> HttpResponse:
    from evaluation.runs.analysis import Listing

    found = get_object_or_404(results_of(project), pk=result)
    others = results_of(project).filter(run=found.run).exclude(pk=found.pk).order_by("pk")
    page = paginate(request, Listing(request.member, found), POSTS_A_PAGE)
    return render(request, "runs/result.html", {"result": found, "others": others, "page": page})


@project_page(RESEARCHERS)
def result_file(request: MemberRequest, project: Project, result: int) -> HttpResponse:
    return predictions_file(get_object_or_404(results_of(project), pk=result), request.member)


@project_page(RESEARCHERS)
def comparison(request: MemberRequest, project: Project) -> HttpResponse:
    from evaluation.runs.analysis import Listing

    pair = cleaned(ComparisonForm(project, request.GET))
    listing = Listing(request.member, pair["a"], pair["b"])
    context = {**pair, "tally": listing.tally(), "page": paginate(request, listing, POSTS_A_PAGE)}
    return render(request, "runs/comparison.html", context)
