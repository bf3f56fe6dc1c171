"""The dashboard and the project's settings."""

from copy import copy

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.agreement.reports import latest_report
from annotation.campaign.configuring import configure
from annotation.campaign.progress import by_group, pace, posts_needing_someone_new
from annotation.projects.access import ADMINS, RESEARCHERS, MemberRequest, project_page
from annotation.projects.forms import ProjectForm
from annotation.projects.models import Project
from annotation.tagging.workload import workload
from kwtweet.web.forms import form_data
from kwtweet.web.pages import back, paginate


@project_page(RESEARCHERS)
def dashboard(request: MemberRequest, project: Project) -> HttpResponse:
    load = workload(project)
    groups = by_group(project)
    annotators = [row.member for group in groups for row in group.annotators]
    has_pairs = any(load.posts_by_answers[2:])
    context = {
        "workload": load,
        "pace": pace(project, load.answers_left),
        "groups": groups,
        "stranded": load.volunteers and posts_needing_someone_new(project),
        "report": latest_report(project) if has_pairs and not project.question else None,
        "has_annotators": bool(annotators),
        "has_models": any(member.is_model for member in annotators),
        "has_posts": bool(load.posts) or project.posts.exists(),
    }
    return render(request, "campaign/dashboard.html", context)


@project_page(ADMINS)
@require_POST
def pause(request: MemberRequest, project: Project) -> HttpResponse:
    configure(project, is_paused="resume" not in request.POST)
    return back(request, project.get_absolute_url())


@project_page(ADMINS)
def settings_page(request: MemberRequest, project: Project) -> HttpResponse:
    form = ProjectForm(form_data(request), instance=copy(project))
    if form.is_valid():
        configure(project, **form.cleaned_data)
        messages.success(request, "The settings are saved.")
        return redirect("campaign:settings", project.slug)
    return render(request, "campaign/settings.html", {"form": form})


@project_page(ADMINS)
def log(request: MemberRequest, project: Project) -> HttpResponse:
    page = paginate(request, project.log.select_related("member"))
    return render(request, "campaign/log.html", {"page": page})
