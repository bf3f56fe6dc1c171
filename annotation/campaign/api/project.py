from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.requests import APIView
from annotation.campaign.configuring import configure
from annotation.campaign.progress import by_group, pace
from annotation.projects.access import (
    ADMINS,
    MEMBERS,
    RESEARCHERS,
    ProjectAPIView,
    check_may_create,
    projects_of,
)
from annotation.projects.catalogue import create_project
from annotation.projects.forms import ProjectForm
from annotation.projects.models import LogEntry, Project
from annotation.tagging.workload import workload


class ProjectSerializer(serializers.ModelSerializer):
    class Meta:
        model = Project
        read_only_fields = ["slug", "question", "groups", "guidelines_version", "created_at"]
        fields = [*ProjectForm.Meta.fields, "is_paused", *read_only_fields]


class AnnotatorSerializer(serializers.Serializer):
    member = serializers.IntegerField(source="member.pk")
    answers = serializers.IntegerField(source="work.answers")
    skips = serializers.IntegerField()
    seconds = serializers.FloatField(source="work.seconds", allow_null=True)
    agreement = serializers.FloatField(source="work.agreement", allow_null=True)
    check_score = serializers.FloatField(source="checks.score", allow_null=True)


class GroupSerializer(serializers.Serializer):
    number = serializers.IntegerField(help_text="0 for the open pool.")
    posts = serializers.IntegerField()
    tagged = serializers.IntegerField()
    is_short_handed = serializers.BooleanField()
    annotators = AnnotatorSerializer(many=True)


class ProgressSerializer(serializers.Serializer):
    posts_by_answers = serializers.ListField(
        source="load.posts_by_answers", child=serializers.IntegerField()
    )
    answers_left = serializers.IntegerField(source="load.answers_left")
    seconds_per_post = serializers.FloatField(source="load.measured_seconds", allow_null=True)
    seconds_each = serializers.FloatField(source="load.seconds_each")
    answers_per_day = serializers.FloatField(source="pace.answers_per_day", allow_null=True)
    finish = serializers.DateTimeField(source="pace.finish", allow_null=True)
    groups = GroupSerializer(many=True)


class LogEntrySerializer(serializers.ModelSerializer):
    class Meta:
        model = LogEntry
        fields = ["at", "member", "action", "details"]


class Projects(APIView, generics.ListCreateAPIView):
    """The caller's projects. The site's admin can create one."""

    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return projects_of(self.user)

    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        check_may_create(self.user)
        return Response(ProjectSerializer(create_project(**self.validated())).data, status=201)


class ProjectDetail(ProjectAPIView):
    """A project's settings, pausing among them."""

    roles = MEMBERS
    writer_roles = ADMINS
    serializer_class = ProjectSerializer

    def get(self, request: Request, slug: str) -> Response:
        return Response(ProjectSerializer(self.project).data)

    def patch(self, request: Request, slug: str) -> Response:
        configure(self.project, **self.validated(partial=True))
        return self.get(request, slug)


class Progress(ProjectAPIView):
    """The figures of the overview page."""

    roles = RESEARCHERS

    @extend_schema(responses=ProgressSerializer)
    def get(self, request: Request, slug: str) -> Response:
        load = workload(self.project)
        figures = {"load": load, "pace": pace(self.project, load.answers_left)}
        return Response(ProgressSerializer(figures | {"groups": by_group(self.project)}).data)


class Log(ProjectAPIView, generics.ListAPIView):
    """What admins and researchers changed, newest first."""

    serializer_class = LogEntrySerializer

    def get_queryset(self) -> QuerySet[LogEntry]:
        return self.project.log.all()
