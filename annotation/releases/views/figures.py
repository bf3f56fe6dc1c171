from typing import Any

from django.http import HttpResponse

from annotation.projects.access import RESEARCHERS, MemberRequest, project_page
from annotation.projects.models import Project
from annotation.projects.results import render_latest
from annotation.releases.exporting import figures_work
from annotation.releases.forms import SourceForm
from kwtweet.jobs.latest import Latest
from kwtweet.web.forms import cleaned


@project_page(RESEARCHERS)
def figures_page(request: MemberRequest, project: Project) -> HttpResponse:
    form = SourceForm(project, request.GET)
    work = figures_work(project, cleaned(form)["release"])

    def context(found: Latest) -> dict[str, Any]:
        figures = found.result["figures"] if found.result else []
        for figure in figures:
            figure["header"] = [name.replace("_", " ") for name in figure.get("header", [])]
        return {"form": form, "has_releases": project.releases.exists(), "report": found.result}

    return render_latest(request, "releases/figures.html", work, context)
