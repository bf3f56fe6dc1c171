"""A project's agreement report, kept up to date by a job."""

from datetime import timedelta
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import Count, Max, QuerySet, Sum
from django.db.models.functions import Length

from annotation.agreement import jobs
from annotation.agreement.overlap import keyword_set
from annotation.agreement.universes import (
    TABLE_HEADER,
    AnsweredPost,
    Universe,
    table_rows,
)
from annotation.corpus.models import Post
from annotation.projects.models import Project
from annotation.tagging.models import Answer
from kwtweet.errors import InputError
from kwtweet.jobs.latest import Work, attach, latest
from kwtweet.jobs.models import Job
from kwtweet.tables import table_bytes

DASHBOARD_REST = timedelta(seconds=30)


def answered_posts(project: Project) -> list[AnsweredPost]:
    """The raw answers, whatever review made of them. An annotator is a member's primary key."""
    if project.question:
        raise InputError(f"{project} collects yes-or-no answers, so it has no keywords to compare.")
    answers = Answer.objects.counted(project).order_by("post", "member")
    rows = answers.values_list(
        "post__external_id", "post__text", "post__group", "member", "keywords"
    ).iterator()
    return [
        AnsweredPost(post, text, {str(row[3]): keyword_set(row[4]) for row in own}, group)
        for (post, text, group), own in groupby(rows, itemgetter(0, 1, 2))
    ]


def model_annotators(project: Project) -> set[str]:
    return set(map(str, project.members.filter(is_model=True).values_list("pk", flat=True)))


def project_report(project: Project, universe: Universe, seed: int = 0) -> dict[str, Any]:
    from annotation.agreement.measures import full_report

    posts = answered_posts(project)
    models = model_annotators(project)
    by_models = sum(len(models & post.answers.keys()) for post in posts if len(post.answers) > 1)
    return full_report(posts, universe, project.language, seed) | {"model_labelled": by_models}


def project_table(project: Project, universe: Universe) -> bytes:
    rows = table_rows(answered_posts(project), universe, project.language)
    return table_bytes(TABLE_HEADER, rows, "csv")


def with_names(report: dict[str, Any], project: Project, reveal: bool) -> dict[str, Any]:
    """Name the annotators of each pair. No name is stored, so a deleted account leaves none."""
    keys = {key for pair in report["pairs"] for key in pair["annotators"]}
    names = {key: f"Annotator {key}" for key in keys}
    if reveal:
        names |= {str(member.pk): member.name for member in project.members.filter(pk__in=keys)}
    pairs = [
        pair | {"annotators": [names[key] for key in pair["annotators"]]}
        for pair in report["pairs"]
    ]
    return report | {"pairs": pairs}


def report_work(project: Project, universe: Universe) -> Work:
    call = jobs.REPORT(universe=str(universe))
    return Work(project, "Measure agreement", call, lambda: state(project))


def table_work(project: Project, universe: Universe) -> Work:
    call = jobs.TABLE(universe=str(universe))
    return Work(project, "The table behind kappa", call, lambda: state(project))


def latest_report(project: Project) -> dict[str, Any] | None:
    """The newest finished report in the default universe, for a page that is polled."""
    return latest(report_work(project, Universe.CANDIDATES), rest=DASHBOARD_REST).result


def report_job(job: Job, universe: str) -> dict[str, Any]:
    return project_report(job.project, Universe(universe))


def table_job(job: Job, universe: str) -> None:
    name = f"{job.project.slug}-agreement-{universe}.csv"
    attach(job, {name: project_table(job.project, Universe(universe))})


def state(project: Project) -> list[Any]:
    return [
        project.language,
        Answer.objects.counted(project).aggregate(Count("pk"), Sum("pk"), Max("edited_at")),
        sorted(model_annotators(project)),
        posts_state(project.posts.filter(answer_count__gt=0)),
    ]


def posts_state(posts: QuerySet[Post]) -> list[Any]:
    summary = posts.values_list("status", "group").annotate(
        Count("pk"),
        Sum("pk"),
        Count("created_at"),
        Count("followers"),
        size=Sum(Length("text") + Length("author") + Length("network")),
    )
    return list(summary.order_by("status", "group"))
