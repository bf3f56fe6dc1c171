from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.campaign import checks, pool
from annotation.campaign.forms import CheckForm, GroupsForm, SampleForm
from annotation.projects.access import ProjectAPIView
from annotation.projects.job_views import JobSerializer
from annotation.tagging.models import CheckPost
from kwtweet.web.api import FormSerializer, KeywordList


class CriteriaSerializer(FormSerializer):
    form = SampleForm


class GroupingSerializer(FormSerializer):
    form = GroupsForm


class NewCheckSerializer(FormSerializer):
    form = CheckForm
    keywords = KeywordList()


class CheckSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    post = serializers.CharField()
    keywords = KeywordList()


class Sampling(ProjectAPIView):
    """Choose the posts to tag, as a job. No criteria bring every post back."""

    serializer_class = CriteriaSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        job = pool.start_sampling(self.member, **self.validated())
        return Response(JobSerializer(job).data, status=202)


class Grouping(ProjectAPIView):
    """Split the authors into groups, as a job. 0 groups is an open pool."""

    serializer_class = GroupingSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        job = pool.start_grouping(self.member, **self.validated())
        return Response(JobSerializer(job).data, status=202)


class CheckView(ProjectAPIView):
    serializer_class = CheckSerializer
    lookup_url_kwarg = "check"

    def get_queryset(self) -> QuerySet[CheckPost]:
        return checks.checks_of(self.project)


class Checks(CheckView, generics.ListAPIView):
    """Hidden check posts."""

    @extend_schema(request=NewCheckSerializer, responses={201: CheckSerializer})
    def post(self, request: Request, slug: str) -> Response:
        check = checks.add_check(self.project, **self.validated(NewCheckSerializer))
        return Response(CheckSerializer(check).data, status=201)


class RemoveCheck(CheckView, generics.DestroyAPIView):
    """Make a check post an ordinary one again."""

    def perform_destroy(self, instance: CheckPost) -> None:
        checks.remove_check(instance)
