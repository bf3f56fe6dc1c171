from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import Any

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from annotation.projects.access import RESEARCHERS, MemberRequest, project_page
from annotation.projects.models import Project
from annotation.projects.results import render_latest
from annotation.releases.figures.clouds import cloud
from annotation.review.withholding import withheld_from
from evaluation.explorer import exploring, jobs, live
from evaluation.explorer.exploring import VIEWS
from evaluation.explorer.forms import CompareForm, FetchForm, SearchForm, network_choices
from kwtweet.jobs.latest import Latest
from kwtweet.web.forms import cleaned, form_data

TEMPLATE = "explorer/search.html"
SUGGESTED = 12
SUGGESTED_FROM = 5000  # the posts added last

Link = Callable[[str, str], str]  # from a keyword, and whose it is, to its posts


@project_page(RESEARCHERS)
def search(request: MemberRequest, project: Project) -> HttpResponse:
    form = SearchForm(request.GET if "q" in request.GET else None)
    page: dict[str, Any] = {"form": form, "networks": network_choices()}
    if not form.is_valid():
        return render(request, TEMPLATE, page | {"authors": _busy_authors(project)})
    asked = form.cleaned_data
    view = request.GET["view"] if request.GET.get("view") in VIEWS else "posts"
    view = "summed" if asked["versus"] else "posts" if asked["keyword"] else view
    withheld = withheld_from(request.member).count()
    page |= {"asked": asked, "view": view, "views": VIEWS, "withheld": withheld}
    if asked["live"]:
        page["fetch"] = live.find_fetch(project, asked["live"])
        if page["fetch"].arguments["query"] != str(asked["q"]):  # something else was typed since
            return redirect(_search_url(project, asked | {"live": None}))
        if not page["fetch"].is_done:
            return render(request, TEMPLATE, page)

    def link(keyword: str, q: str) -> str:
        other = {"q": q, "live": None} if q and q != str(asked["q"]) else {}
        return _search_url(project, asked | {"keyword": keyword, "versus": None} | other)

    def context(found: Latest) -> dict[str, Any]:
        return page | (_with_clouds(found.result, link) if found.result else {})

    work = exploring.search_work(request.member, view, **asked)
    return render_latest(request, TEMPLATE, work, context)


@project_page(RESEARCHERS)
@require_POST
def fetch(request: MemberRequest, project: Project) -> HttpResponse:
    asked = cleaned(FetchForm(request.POST))
    job = live.start_fetching(project, asked["q"], asked.pop("network"))
    return redirect(_search_url(project, asked | {"live": job.pk}))


@project_page(RESEARCHERS)
def compare(request: MemberRequest, project: Project, job: int | None = None) -> HttpResponse:
    comparisons = project.jobs.filter(name=jobs.COMPARE.name)
    shown = get_object_or_404(comparisons, pk=job) if job else None
    form = CompareForm(form_data(request), initial=shown.arguments if shown else None)
    if form.is_valid():
        started = exploring.start_comparing(request.member, **form.cleaned_data)
        return redirect("explorer:compared", project.slug, started.pk)
    return render(request, "explorer/compare.html", {"form": form, "job": shown})


def _search_url(project: Project, asked: dict[str, Any]) -> str:
    query = urlencode({name: value for name, value in asked.items() if value})
    return f"{reverse('explorer:search', args=[project.slug])}?{query}"


def _with_clouds(result: dict[str, Any], link: Link) -> dict[str, Any]:
    def linked(keywords: list[str], q: str = "", but: Sequence[str] = ()) -> list[dict[str, Any]]:
        # By rank, because each method's scores mean something else.
        words = cloud({keyword: 10 / rank**0.5 for rank, keyword in enumerate(keywords, 2)})
        return [
            {**word, "url": word["text"] not in but and link(word["text"], q)} for word in words
        ]

    for ranking in filter(None, [*result.get("posts", []), result.get("joined")]):
        ranking["cloud"] = linked(ranking["keywords"], but=ranking.get("in_no_post", ()))
        if moment := ranking.get("created_at"):
            ranking["created_at"] = datetime.fromisoformat(moment)
    for each in [*result.get("sets", []), *result.get("weeks", [])]:
        each["cloud"] = linked([row["keyword"] for row in each["keywords"]], each.get("q", ""))
        for row in each["keywords"]:
            row["url"] = link(row["keyword"], each.get("q", ""))
        if monday := each.get("monday"):
            each["monday"] = date.fromisoformat(monday)
    return result


def _busy_authors(project: Project) -> list[str]:
    recent = project.posts.order_by("-pk").values("pk")[:SUGGESTED_FROM]
    posts = project.posts.filter(pk__in=recent).exclude(author="").exclude(text="")
    counts = posts.values_list("author").annotate(posts=Count("pk")).order_by("-posts", "author")
    return [author for author, _ in counts[:SUGGESTED]]
