"""Runs, leaderboards and comparisons over HTTP."""

from dataclasses import asdict
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import generics, serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.projects.access import RESEARCHERS, ProjectAPIView
from annotation.projects.jobs import JobSerializer
from annotation.releases.gold import find_release
from evaluation.extractors.registry import listed_methods
from evaluation.runs.downloads import EVERYTHING, predictions_file, report_file
from evaluation.runs.forms import ComparisonForm
from evaluation.runs.leaderboard import leaderboards, results_of
from evaluation.runs.models import MAX_METHOD_NAME, Result, Run
from evaluation.runs.starting import delete_run, start_run
from evaluation.runs.views import runs_of
from evaluation.scoring.folds import FoldsBy
from evaluation.scoring.matches import Match
from evaluation.scoring.settings import Average, Pairing, Settings
from kwtweet.errors import Conflict
from kwtweet.web.forms import cleaned


class MethodSerializer(serializers.Serializer):
    name = serializers.CharField()
    summary = serializers.CharField()
    trainable = serializers.BooleanField()


class NewRunSerializer(serializers.Serializer):
    release = serializers.CharField(required=False, help_text="Its name. Default: the newest.")
    methods = serializers.ListField(child=serializers.CharField(), required=False)
    study = serializers.BooleanField(required=False)
    predictions = serializers.FileField(required=False)
    name = serializers.CharField(required=False, max_length=MAX_METHOD_NAME)
    top = serializers.IntegerField(required=False)
    max_words = serializers.IntegerField(required=False)
    match = serializers.ChoiceField(list(Match), required=False)
    average = serializers.ChoiceField(list(Average), required=False)
    baseline = serializers.CharField(required=False)
    pair_by = serializers.ChoiceField(list(Pairing), required=False)
    folds_by = serializers.ChoiceField(list(FoldsBy), required=False)
    seed = serializers.IntegerField(required=False)


class ResultSerializer(serializers.ModelSerializer):
    precision = serializers.FloatField(source="figures.precision", allow_null=True)
    recall = serializers.FloatField(source="figures.recall", allow_null=True)
    f1 = serializers.FloatField(source="figures.f1", allow_null=True)
    map = serializers.FloatField(source="figures.map", allow_null=True)
    intervals = serializers.JSONField(source="figures.intervals")
    posts = serializers.IntegerField(source="figures.posts")

    class Meta:
        model = Result
        fields = ["id", "run", "method", "precision", "recall", "f1", "map", "intervals", "posts"]


class RunSerializer(serializers.ModelSerializer):
    release = serializers.CharField(source="release.name")
    job = JobSerializer()
    settings = serializers.JSONField(source="options")
    results = ResultSerializer(many=True)

    class Meta:
        model = Run
        fields = ["id", "release", "job", "settings", "uploaded", "cpu_seconds", "results"]


class RunReportSerializer(RunSerializer):
    report = serializers.JSONField(source="report_json", allow_null=True)

    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "report"]


class BoardSerializer(serializers.Serializer):
    settings = serializers.JSONField(source="run.options", help_text="Of its latest run.")
    results = ResultSerializer(many=True)


class ScoredPostSerializer(serializers.Serializer):
    id = serializers.CharField()
    text = serializers.CharField()
    gold = serializers.ListField(child=serializers.CharField())
    attempts = serializers.SerializerMethodField()

    def get_attempts(self, post: Any) -> list[dict[str, Any]]:
        return list(map(asdict, post.attempts))


class ResearchView(ProjectAPIView):
    roles = RESEARCHERS


class MethodList(ResearchView, generics.ListAPIView):
    serializer_class = MethodSerializer

    def get_queryset(self) -> Any:
        return listed_methods()


class RunView(ResearchView):
    serializer_class: type[serializers.Serializer] = RunSerializer
    lookup_url_kwarg = "run"

    def get_queryset(self) -> QuerySet[Run]:
        results = Result.objects.defer("scores").order_by("pk")
        return runs_of(self.project).prefetch_related(Prefetch("results", results))


class RunList(RunView, generics.ListAPIView):
    parser_classes = [JSONParser, MultiPartParser]

    def get_serializer_class(self) -> Any:
        return NewRunSerializer if self.request.method == "POST" else RunSerializer

    def post(self, request: Request, **kwargs: Any) -> Response:
        data = self.validated()
        name = data.pop("release", "")
        release = find_release(self.project, name) if name else self.project.releases.first()
        if release is None:
            raise Conflict("A run needs a release, and this project has none yet.")
        upload = data.pop("predictions", None), data.pop("name", "")
        run = start_run(release, Settings(**data), self.member.user, *upload)
        return Response(RunSerializer(run).data, status=202)


class RunDetail(RunView, generics.RetrieveDestroyAPIView):
    serializer_class = RunReportSerializer

    def perform_destroy(self, instance: Run) -> None:
        delete_run(instance, self.member)


class RunFile(RunView):
    def get(self, request: Request, **kwargs: Any) -> HttpResponse:
        return report_file(self.get_object(), request.query_params.get("name", EVERYTHING))


class Leaderboards(ResearchView, generics.ListAPIView):
    serializer_class = BoardSerializer

    def get_queryset(self) -> Any:
        return leaderboards(get_object_or_404(self.project.releases, pk=self.kwargs["release"]))


class ResultPosts(ResearchView, generics.ListAPIView):
    serializer_class = ScoredPostSerializer

    def get_queryset(self) -> Any:
        from evaluation.runs.analysis import Listing

        return Listing(get_object_or_404(results_of(self.project), pk=self.kwargs["result"]))


class ResultFile(ResearchView):
    serializer_class = ResultSerializer

    def get(self, request: Request, result: int, **kwargs: Any) -> HttpResponse:
        return predictions_file(get_object_or_404(results_of(self.project), pk=result))


class Comparison(ResearchView):
    serializer_class = ScoredPostSerializer

    def get(self, request: Request, **kwargs: Any) -> Response:
        from evaluation.runs.analysis import Listing

        pair = cleaned(ComparisonForm(self.project, request.query_params))
        listing: Any = Listing(pair["a"], pair["b"])
        posts = self.get_serializer(self.paginate_queryset(listing), many=True)
        return Response(listing.tally() | self.get_paginated_response(posts.data).data)
