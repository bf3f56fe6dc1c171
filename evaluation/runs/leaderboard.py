"""A release's methods, ranked across its runs."""

from dataclasses import dataclass

from django.db.models import QuerySet

from annotation.projects.models import Project
from annotation.releases.models import Release
from evaluation.runs.models import Result, Run


@dataclass
class Board:
    """The latest result of each method, among runs on the same texts with the same settings."""

    run: Run  # the latest of those
    results: list[Result]


def results_of(project: Project) -> QuerySet[Result]:
    results = Result.objects.filter(run__project=project).select_related("run__project")
    return results.defer("scores", *(f"run__{field}" for field in Run.BULKY))


def leaderboards(release: Release) -> list[Board]:
    """The one with the latest run first."""
    latest: dict[str, dict[str, Result]] = {}
    for result in (
        results_of(release.project).filter(run__release=release).order_by("-run_id", "pk")
    ):
        if result.figures["posts"]:
            latest.setdefault(result.run.basis, {}).setdefault(result.method, result)
    return [
        Board(
            next(iter(results.values())).run,
            sorted(results.values(), key=lambda result: -result.figures["map"]),
        )
        for results in latest.values()
    ]
