from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.accounts.requests import UserRequest
from annotation.projects.access import (
    MEMBERS,
    MemberRequest,
    check_may_create,
    project_page,
    projects_of,
)
from annotation.projects.catalogue import create_project
from annotation.projects.forms import ProjectForm
from annotation.projects.models import Project
from annotation.projects.navigation import menu_for
from kwtweet.web.forms import errors_on, form_data


def project_list(request: UserRequest) -> HttpResponse:
    projects, archived = (
        projects_of(request.user).filter(archived_at__isnull=is_open) for is_open in (True, False)
    )
    if len(projects) == 1 and not archived and not request.user.is_site_admin:
        return redirect(projects[0])
    return render(request, "projects/list.html", {"projects": projects, "archived": archived})


def new_project(request: UserRequest) -> HttpResponse:
    check_may_create(request.user)
    form = ProjectForm(form_data(request))
    if form.is_valid():
        with errors_on(form):
            return redirect(create_project(**form.cleaned_data))
    return render(request, "projects/new.html", {"form": form})


@project_page(MEMBERS)
def home(request: MemberRequest, project: Project) -> HttpResponse:
    return redirect(menu_for(request.member)[0].url)
