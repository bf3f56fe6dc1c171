"""Archiving and deleting, on pages and in the API."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.projects import lifecycle
from annotation.projects.access import ADMINS, MemberRequest, ProjectAPIView, project_page
from annotation.projects.catalogue import slug_for
from annotation.projects.forms import DeleteProjectForm
from annotation.projects.log import current_request
from annotation.projects.models import Project
from kwtweet.errors import InputError
from kwtweet.web.api import FormSerializer
from kwtweet.web.forms import errors_on, form_data

ARCHIVING = {"archive": lifecycle.archive, "unarchive": lifecycle.unarchive}


@project_page(ADMINS)
@require_POST
def archiving(request: MemberRequest, project: Project, action: str) -> HttpResponse:
    ARCHIVING[action](project)
    state = "archived" if project.archived_at else "open again, and tagging has resumed"
    messages.success(request, f"{project} is {state}.")
    return redirect("campaign:settings", project.slug)


@project_page(ADMINS)
def delete(request: MemberRequest, project: Project) -> HttpResponse:
    form = DeleteProjectForm(form_data(request))
    if form.is_valid():
        with errors_on(form, "name"):
            _delete_if_named(project, **form.cleaned_data)
            messages.success(request, f"{project} is deleted.")
            return redirect("projects:list")
    context = {"form": form, "contents": lifecycle.contents(project), "note": lifecycle.AFTERWARDS}
    return render(request, "projects/delete.html", context)


class Archiving(ProjectAPIView):
    """Archive the project, which stops tagging, or bring it back."""

    serializer_class = serializers.Serializer

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, action: str, **kwargs: Any) -> Response:
        ARCHIVING[action](self.project)
        return Response(status=204)


class DeletionSerializer(FormSerializer):
    form = DeleteProjectForm


class ContentsSerializer(serializers.Serializer):
    contents = serializers.DictField(child=serializers.IntegerField())


class Deletion(ProjectAPIView):
    serializer_class = DeletionSerializer

    @extend_schema(responses=ContentsSerializer)
    def get(self, request: Request, **kwargs: Any) -> Response:
        """What deleting the project would erase."""
        return Response({"contents": lifecycle.contents(self.project)})

    @extend_schema(responses={204: None})
    def post(self, request: Request, **kwargs: Any) -> Response:
        """Delete the project for good. Give its name, to confirm."""
        _delete_if_named(self.project, **self.validated())
        return Response(status=204)


def _delete_if_named(project: Project, name: str) -> None:
    if slug_for(name) not in (project.slug, slug_for(project.name)):
        raise InputError(f"That is not its name. Type “{project}” to delete it.")
    lifecycle.delete_project(project)
    if logged := current_request.get():
        logged.is_recorded = True  # there is no log left to write to
