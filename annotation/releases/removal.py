from collections.abc import Iterable, Iterator
from typing import Any

import orjson
from django.db.models import Q, QuerySet

from annotation.corpus.bulk import as_text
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
    by_key = plan.project.releases.in_bulk()
    for items, pk, card in _with_items(_contents(plan.project), "release", "card"):
        release = by_key[pk]
        is_readable = plan.is_quoted_in(card) or any(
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
    one_of_each = dict(project.releases.values_list("gold_id", "pk")).values()
    different = _contents(project).filter(release__in=one_of_each)
    released = {post_id for (items,) in _with_items(different) for post_id, _ in items}
    return {"in a release": released, "with imported gold": ~Q(imported_gold=None)}


def releases_holding(project: Project, post_ids: Iterable[str]) -> list[Release]:
    wanted = set(post_ids)
    rows = _with_items(_contents(project), "release")
    holding = [pk for items, pk in rows if any(post_id in wanted for post_id, _ in items)]
    return list(project.releases.filter(pk__in=holding))


def _with_items(contents: QuerySet[Contents], *fields: str) -> Iterator[tuple[Any, ...]]:
    """One release at a time: its items, and then these fields."""
    for items, *others in contents.values_list(as_text("items"), *fields).iterator(1):
        yield orjson.loads(items), *others


def _contents(project: Project) -> QuerySet[Contents]:
    return Contents.objects.filter(release__project=project).order_by("-release_id")
