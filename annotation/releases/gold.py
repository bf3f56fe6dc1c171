"""A project's gold as it stands, and a release's as it was frozen."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Max, QuerySet

from annotation.agreement import reports
from annotation.corpus.bulk import batches
from annotation.corpus.models import Post
from annotation.corpus.readers.records import GoldSet, KeywordRecord, PostRecord
from annotation.projects.models import Project
from annotation.releases.models import ImportedGold, Release
from annotation.releases.rule import GoldRule
from annotation.review.tally import Tally, tallies
from annotation.tagging.models import Skip
from kwtweet.errors import InputError, NotFound, unknown

_POST_COLUMNS = (
    "external_id", "text", "author", "followers", "created_at", "language", "is_repost", "network",
)  # fmt: skip


@dataclass(slots=True)
class GoldPost(KeywordRecord):
    pk: int
    tally: Tally | None  # None for imported gold


@dataclass
class Selection:
    """What a rule includes, in the order of the ids, and the ids that it leaves out, by reason."""

    posts: list[GoldPost] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    overridden: int = 0  # posts whose imported gold stands in place of their answers


def select(project: Project, rule: GoldRule) -> Selection:
    if project.question:
        raise InputError(f"{project} collects yes-or-no answers, so it has no gold keywords.")
    rule = rule.for_project(project)
    stored = ImportedGold.objects.filter(post__project=project)
    imported = {row[0]: row[1:] for row in stored.values_list("post", "keywords", "is_model")}
    models = set(map(int, reports.model_annotators(project)))
    tally_of = {tally.post: tally for tally in tallies(project)}
    selection = Selection()
    for pk, status, *columns in project.posts.values_list(
        "pk", "status", *_POST_COLUMNS
    ).iterator():
        post, tally = PostRecord(*columns), tally_of.get(pk)
        if status == Post.Status.WITHDRAWN or (tally and tally.is_withdrawn):
            selection.left_out["Withdrawn in review"].append(post.id)
        elif pk in imported:
            keywords, is_model = imported[pk]
            selection.posts.append(GoldPost(post, keywords, pk, None, is_model=is_model))
            selection.overridden += bool(tally)
        elif tally is None:
            reason = "No answers" if status == Post.Status.POOL else Post.Status(status).label
            selection.left_out[str(reason)].append(post.id)
        elif reason := rule.reason_left_out(tally):
            selection.left_out[reason].append(post.id)
        else:
            keywords, is_model = rule.keywords(tally), not models.isdisjoint(tally.members)
            selection.posts.append(GoldPost(post, keywords, pk, tally, is_model=is_model))
    selection.posts.sort(key=lambda gold: id_order(gold.post.id))
    return selection


def project_gold(project: Project, rule: GoldRule | None = None) -> GoldSet:
    """The gold that a release made now would hold, with the posts' texts."""
    return GoldSet(list(select(project, rule or GoldRule()).posts), project.language)


def release_gold(release: Release) -> GoldSet:
    """The frozen keywords with today's texts, since a text can be hydrated or removed later."""
    records, by_model = [], set(release.read("model_labelled"))
    for batch in map(dict, batches(release.read("items"))):
        stored = Post.objects.filter(project=release.project_id, external_id__in=batch)
        posts = {post.id: post for post in post_records(stored)}
        records += [
            KeywordRecord(posts.get(i) or PostRecord(i), batch[i], is_model=i in by_model)
            for i in batch
        ]
    return GoldSet(records, release.language)


def gold_state(project: Project) -> list[Any]:
    """Changes whenever the gold or its posts do."""
    return [
        reports.state(project),
        reports.posts_state(project.posts.all()),
        project.answers_per_post,
        project.decisions.aggregate(Count("pk"), Count("undone_at"), Max("undone_at")),
        Skip.objects.filter(member__project=project, reason__in=Skip.FLAGS).count(),
        ImportedGold.objects.filter(post__project=project).aggregate(Count("pk"), Max("pk")),
    ]


def post_records(posts: QuerySet[Post]) -> list[PostRecord]:
    return [PostRecord(*row) for row in posts.values_list(*_POST_COLUMNS).iterator()]


def find_release(project: Project, name: str) -> Release:
    if release := project.releases.filter(name=name.strip()).first():
        return release
    raise NotFound(unknown("release", name, project.releases.values_list("name", flat=True)))


def id_order(post_id: str) -> tuple[int, str]:
    """Numeric ids sort as numbers."""
    return len(post_id), post_id
