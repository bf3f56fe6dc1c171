from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.projects.access import RESEARCHERS, ProjectAPIView
from annotation.projects.results import JobResultSerializer, LatestView, query_of
from annotation.review.withholding import withheld_from
from evaluation.explorer import exploring, live
from evaluation.explorer.forms import CompareForm, FetchForm, SearchForm
from kwtweet.jobs.latest import Work
from kwtweet.jobs.models import Job
from kwtweet.web.api import FormSerializer
from kwtweet.web.forms import cleaned

_STARTS_A_JOB = extend_schema(responses={200: JobResultSerializer, 202: JobResultSerializer})


class FetchSerializer(FormSerializer):
    form = FetchForm
    network = serializers.CharField(
        help_text="x, bluesky or mastodon, if the site is set up for it."
    )


class CompareSerializer(FormSerializer):
    form = CompareForm
    methods = serializers.ListField(child=serializers.CharField())


class SearchView(LatestView):
    view: str

    def work(self) -> Work:
        return exploring.search_work(
            self.member, self.view, **cleaned(SearchForm(self.request.GET))
        )

    def shown(self, result: Any) -> Any:
        return result | {"withheld": withheld_from(self.member).count()}


@query_of(SearchForm)
class Posts(SearchView):
    """The latest posts of an account or hashtag, with keywords. 202 until they are ready."""

    view = "posts"


@query_of(SearchForm)
class Summed(SearchView):
    """The keywords of an account or hashtag as a whole, and of `versus`. 202 until then."""

    view = "summed"


@query_of(SearchForm)
class Weeks(SearchView):
    """The keywords of an account or hashtag, week by week. 202 until they are ready."""

    view = "weeks"


@_STARTS_A_JOB
class Fetch(ProjectAPIView):
    """Fetch the latest posts from a network. Once the job is done, pass its id as `live`."""

    roles = RESEARCHERS
    serializer_class = FetchSerializer

    def post(self, request: Request, **kwargs: Any) -> Response:
        asked = self.validated()
        return _reply(live.start_fetching(self.project, asked["q"], asked["network"]))


@_STARTS_A_JOB
class Compare(ProjectAPIView):
    """Several methods' keywords for one text. Send it again until it answers 200."""

    roles = RESEARCHERS
    serializer_class = CompareSerializer

    def post(self, request: Request, **kwargs: Any) -> Response:
        return _reply(exploring.start_comparing(self.member, **self.validated()))


def _reply(job: Job) -> Response:
    return Response(JobResultSerializer(job).data, status=202 if job.is_active else 200)
