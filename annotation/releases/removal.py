from collections.abc import Iterable, Iterator

from django.db.models import Q, QuerySet

from annotation.corpus.removal import (
    Copies,
    Frozen,
    Needed,
    Plan,
    frozen_copies,
    needed_posts,
    on_removal,
)
from annotation.corpus.removal.copies import RELEASE
from annotation.projects.models import Project
from annotation.releases.models import Contents, ImportedGold, Release


@on_removal.register
def in_imported_gold(plan: Plan) -> Iterator[Copies]:
    """Here the keyword is left out: nothing would keep its stand-in out of gold."""

    def clean(keywords: list[str], post: int | None) -> list[str]:
        return [keyword for keyword in keywords if not plan.gives_away(keyword, post)]

    rows = ImportedGold.objects.filter(post__project=plan.project)
    label = "Posts whose imported gold loses a keyword"
    found = Copies.rewritten(label, rows, ["keywords"], clean, "post")

    def erase(selection: QuerySet[ImportedGold]) -> None:
        found.erase(selection)
        selection.filter(keywords=[]).delete()  # or it would say that no keyword applies

    yield Copies(label, rows, found.keys, erase)
    # A gold file's other columns may hold the text again. They are in no archive.
    yield plan.excerpts_in("Rows of imported gold", rows, ["columns"])
    yield plan.excerpts_in("Releases' copies of those rows", _contents(plan.project), ["columns"])


@frozen_copies.register
def releases(plan: Plan) -> Iterator[Frozen]:
    keys = {post_id: pk for pk, post_id in plan.ids.items()}
    for release in plan.project.releases.all():
        items = release.read("items")
        is_readable = plan.is_quoted_in(release.read("card")) or any(
            plan.gives_away(keyword, keys.get(post_id))
            for post_id, keywords in items
            for keyword in keywords
        )
        if is_readable:
            holds = "a removed text, in a keyword or on its card"
            step = f"{'Withdraw' if release.is_public else 'Do not share'} it, and make a new one."
        elif held := sum(post_id in keys for post_id, _ in items):
            what = "ids and keywords" if release.format == 1 else "ids, keywords and fingerprints"
            holds = f"the {what} of {held:,} of these posts, but no text"
            step = "If these must go too, withdraw the posts in review and make a new release."
        else:
            continue
        yield Frozen(RELEASE, release.name, holds, step, release.get_absolute_url())


@needed_posts.register
def with_gold(project: Project) -> Needed:
    different = {release.gold_id: release for release in project.releases.all()}
    released = set().union(*(release.post_ids() for release in different.values()))
    return {"in a release": released, "with imported gold": ~Q(imported_gold=None)}


def releases_holding(project: Project, post_ids: Iterable[str]) -> list[Release]:
    wanted = set(post_ids)
    return [each for each in project.releases.all() if not wanted.isdisjoint(each.post_ids())]


def _contents(project: Project) -> QuerySet[Contents]:
    return Contents.objects.filter(release__project=project).order_by("-release_id")
