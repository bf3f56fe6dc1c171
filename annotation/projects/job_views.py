"""A project's jobs, on pages and in the API."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.projects.access import RESEARCHERS, MemberRequest, ProjectAPIView, project_page
from annotation.projects.models import Member, Project
from kwtweet.jobs import control
from kwtweet.jobs.models import Job
from kwtweet.jobs.types import JobType
from kwtweet.web.pages import back, paginate

ACTIONS = {"retry": control.retry, "cancel": control.cancel}


def jobs_of(member: Member, *types: JobType) -> QuerySet[Job]:
    """Those that the member may see, newest first: of these types, or else of any."""
    jobs = member.project.jobs.filter(parent=None).defer("arguments", "result").order_by("-pk")
    if types:
        jobs = jobs.filter(name__in=[each.name for each in types])
    return jobs if member.is_admin else jobs.filter(admin_only=False)


@project_page(RESEARCHERS)
def job_list(request: MemberRequest, project: Project) -> HttpResponse:
    jobs = jobs_of(request.member).select_related("created_by")
    return render(request, "projects/jobs.html", {"page": paginate(request, jobs)})


@project_page(RESEARCHERS)
def job_page(request: MemberRequest, project: Project, job: int) -> HttpResponse:
    context = {"job": get_object_or_404(jobs_of(request.member), pk=job)}
    return render(request, "projects/job.html", context)


@project_page(RESEARCHERS)
def job_progress(request: MemberRequest, project: Project, job: int) -> HttpResponse:
    """Polled by `projects/job_status.html`. When the job ends, the page that shows it reloads."""
    found = get_object_or_404(jobs_of(request.member), pk=job)
    if not found.is_active:
        return HttpResponseClientRefresh()
    return render(request, "projects/job_progress.html", {"job": found})


@project_page(RESEARCHERS)
@require_POST
def job_action(request: MemberRequest, project: Project, job: int, action: str) -> HttpResponse:
    found = get_object_or_404(jobs_of(request.member), pk=job)
    ACTIONS[action](found)
    return back(request, found.get_absolute_url())


class JobSerializer(serializers.ModelSerializer):
    status = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = ["id", "title", "status", "done", "total", "error", "created_at", "finished_at"]

    def get_status(self, job: Job) -> str:
        return job.get_status_display().lower()


class JobView(ProjectAPIView):
    roles = RESEARCHERS
    serializer_class = JobSerializer
    lookup_url_kwarg = "job"

    def get_queryset(self) -> QuerySet[Job]:
        return jobs_of(self.member)


class JobList(JobView, generics.ListAPIView):
    """The project's jobs, newest first."""


class JobDetail(JobView, generics.RetrieveAPIView):
    """A job's progress, or the cause of its failure."""


class JobAction(JobView):
    """Cancel an active job, or retry one that failed or was cancelled."""

    @extend_schema(request=None)
    def post(self, request: Request, action: str, **kwargs: Any) -> Response:
        ACTIONS[action](self.get_object())
        return Response(self.get_serializer(self.get_object()).data)
