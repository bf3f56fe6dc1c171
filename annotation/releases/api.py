from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.projects.access import ADMINS, RESEARCHERS, ProjectAPIView, member_with_role
from annotation.projects.jobs import JobSerializer, jobs_of
from annotation.projects.results import JobResultSerializer, LatestView
from annotation.releases import exporting, freezing, uploads
from annotation.releases.archive.contents import About
from annotation.releases.comparing import compare
from annotation.releases.draft import preview_work, warnings
from annotation.releases.forms import AboutForm, ExportForm, RuleForm, SourceForm
from annotation.releases.importing import remove_gold
from annotation.releases.models import Release
from annotation.releases.views.releases import PUBLICATION, archive_response, earlier_release
from kwtweet.errors import InputError
from kwtweet.jobs.latest import Work
from kwtweet.web.forms import cleaned
from kwtweet.web.links import absolute


class ReleaseSerializer(serializers.ModelSerializer):
    warnings = serializers.SerializerMethodField()
    public_url = serializers.SerializerMethodField()

    class Meta:
        model = Release
        exclude = ["project", "public_code"]

    def get_warnings(self, release: Release) -> list[str]:
        return warnings(release.summary)

    def get_public_url(self, release: Release) -> str | None:
        path = release.public_path
        return absolute(path, self.context.get("request")) if release.published_at else None


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField()


class GoldUploadSerializer(UploadSerializer):
    replace = serializers.BooleanField(default=False)


class ChangeSerializer(serializers.Serializer):
    id = serializers.CharField()
    change = serializers.ChoiceField(["added", "removed", "changed"])
    gained = serializers.ListField(child=serializers.CharField())
    lost = serializers.ListField(child=serializers.CharField())


class ReleaseView(ProjectAPIView):
    roles = RESEARCHERS
    serializer_class: type[serializers.BaseSerializer] = ReleaseSerializer
    lookup_url_kwarg = "release"

    def get_queryset(self) -> QuerySet[Release]:
        return self.project.releases.all()


class ReleaseList(ReleaseView, generics.ListAPIView):
    def post(self, request: Request, slug: str) -> Response:
        """For admins. Takes the fields of the page's form, and answers with a job."""
        member_with_role(request.user, slug, ADMINS)  # type: ignore[arg-type]
        if not isinstance(request.data, dict):
            raise InputError("Send a JSON object with the release's name.")
        about = About(**cleaned(AboutForm(request.data)))
        job = freezing.start_release(self.member, about, RuleForm(request.data).rule(self.project))
        return Response(JobSerializer(job).data, status=202)


class ReleaseDetail(ReleaseView, generics.RetrieveAPIView):
    pass


class Archive(ReleaseView):
    def get(self, request: Request, **kwargs: Any) -> HttpResponse:
        return archive_response(self.get_object())


class Comparison(ReleaseView):
    serializer_class = ChangeSerializer

    def get(self, request: Request, **kwargs: Any) -> Response:
        release = self.get_object()
        changes = compare(earlier_release(release, request.GET), release)
        response = self.get_paginated_response(self.paginate_queryset(changes.pop("posts")))
        response.data |= changes
        return response


class Publication(ReleaseView):
    roles = ADMINS

    def post(self, request: Request, action: str, **kwargs: Any) -> Response:
        PUBLICATION[action](release := self.get_object())
        return Response(self.get_serializer(release).data)


class Preview(LatestView):
    roles = ADMINS

    def work(self) -> Work:
        return preview_work(self.project, RuleForm(self.request.GET).rule(self.project))

    def shown(self, result: Any) -> Any:
        return result | {"warnings": warnings(result)}


class PrivateArchive(LatestView):
    def work(self) -> Work:
        release = get_object_or_404(self.project.releases, pk=self.kwargs["release"])
        return exporting.private_archive_work(release)


class Figures(LatestView):
    def work(self) -> Work:
        chosen = cleaned(SourceForm(self.project, self.request.GET))
        return exporting.figures_work(self.project, **chosen)


class GoldExport(LatestView):
    def work(self) -> Work:
        chosen = cleaned(ExportForm(self.project, self.request.GET))
        return exporting.gold_table_work(self.project, **chosen)


class GoldImport(ProjectAPIView):
    serializer_class = GoldUploadSerializer
    parser_classes = [MultiPartParser]

    def post(self, request: Request, **kwargs: Any) -> Response:
        job = uploads.start_import(self.member, **self.validated())
        return Response(JobSerializer(job).data, status=202)

    def delete(self, request: Request, **kwargs: Any) -> Response:
        return Response({"removed": remove_gold(self.project)})


class Verify(ProjectAPIView):
    roles = RESEARCHERS
    serializer_class = UploadSerializer
    parser_classes = [MultiPartParser]

    def post(self, request: Request, **kwargs: Any) -> Response:
        job = uploads.start_verifying(self.member, **self.validated())
        return Response(JobSerializer(job).data, status=202)


class Outcome(ProjectAPIView, generics.RetrieveAPIView):
    """A job that one of these calls started, with its result."""

    roles = RESEARCHERS
    serializer_class = JobResultSerializer
    lookup_url_kwarg = "job"

    def get_queryset(self) -> QuerySet:
        ours = [freezing.JOB, uploads.IMPORT_JOB, uploads.VERIFY_JOB]
        return jobs_of(self.member).filter(function__in=ours)
