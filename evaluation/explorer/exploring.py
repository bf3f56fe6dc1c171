"""The explorer's jobs. Extractors are heavy, so they never run in the web process."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from itertools import islice
from typing import Any

from django.db.models import Count, Max

from annotation.projects.models import Project
from annotation.releases.figures.keywords import commonest
from evaluation.explorer import jobs
from evaluation.explorer.finding import LATEST, Found, Subject, posts_in, with_keyword
from evaluation.explorer.live import find_fetch
from evaluation.extractors.registry import create
from kwtweet.jobs.latest import Work, job_for
from kwtweet.jobs.models import Job
from kwtweet.jobs.types import Call
from kwtweet.text.normalise import distinct

TOP = 10
TOP_JOINED = 25
TOP_WEEKLY = 15
WEEKS = 26
MOST_BY_WEEK = 5000
BACKGROUND = 500  # posts that a method such as TF-IDF gets its word statistics from


def start_comparing(project: Project, text: str, methods: list[str]) -> Job:
    return job_for(work(project, "Compare methods", jobs.COMPARE(text=text, methods=methods)))


def posts_job(job: Job, query: str, method: str, keyword: str, live: int | None) -> dict[str, Any]:
    found = _posts(job.project, query, live)
    posts = list(islice(with_keyword(keyword, found) if keyword else found, LATEST))
    if not posts:
        return {"posts": [], "joined": None}
    texts = [post["text"] for post in posts]
    each = _extract(job.project, method, texts, TOP)
    # The full stop keeps a phrase from running on into the next post.
    (joined,) = _extract(job.project, method, [" .\n".join(texts)], TOP_JOINED)
    return {"posts": [post | own for post, own in zip(posts, each, strict=True)], "joined": joined}


def weeks_job(job: Job, query: str, method: str, live: int | None) -> dict[str, Any]:
    """For each week, the keywords that the most posts have among their own best."""
    dated = (post for post in _posts(job.project, query, live) if post["created_at"])
    weeks: dict[date, list[str]] = defaultdict(list)
    for post in islice(dated, MOST_BY_WEEK):
        day = date.fromisoformat(str(post["created_at"])[:10])
        monday = day - timedelta(day.weekday())
        if monday not in weeks and len(weeks) == WEEKS:
            break
        weeks[monday].append(post["text"])
    texts = [text for week in weeks.values() for text in week]
    results = iter(_extract(job.project, method, texts, TOP // 2))
    return {
        "weeks": [
            {"monday": monday.isoformat(), "posts": len(week)}
            | _commonest_of(islice(results, len(week)))
            for monday, week in weeks.items()
        ],
        "is_cut_short": len(texts) == MOST_BY_WEEK,
    }


def comparison_job(job: Job, text: str, methods: list[str]) -> dict[str, Any]:
    columns = []
    for done, method in enumerate(methods):
        job.report(done, len(methods))
        columns.append({"method": method} | _extract(job.project, method, [text], TOP)[0])
    return {"methods": columns}


def _posts(project: Project, query: str, live: int | None) -> Iterable[Found]:
    return find_fetch(project, live).result if live else posts_in(project, Subject.typed(query))


def _extract(project: Project, method: str, texts: Sequence[str], top: int) -> list[dict[str, Any]]:
    """Each text's keywords, best first, or the error that the method raised on it."""
    from evaluation.extractors.batch import Batch
    from evaluation.extractors.running import extract_each

    extractor, others = create(method), []
    if extractor.uses_corpus:
        latest = project.posts.exclude(text="").order_by("-pk").values_list("text", flat=True)
        others = [text for text in latest[:BACKGROUND] if text not in texts]
    rankings = extract_each(extractor, Batch([*texts, *others], project.language), top)
    return [
        {"keywords": [], "error": f"{type(ranking).__name__}: {ranking}"}
        if isinstance(ranking, Exception)
        else {"keywords": [keyword for keyword, _ in ranking], "error": None}
        for ranking in rankings[: len(texts)]
    ]


def _commonest_of(results: Iterable[dict[str, Any]]) -> dict[str, Any]:
    terms = [distinct(result["keywords"]) for result in results]
    return {
        "keywords": [{"keyword": k, "posts": n} for k, n in commonest(terms, TOP_WEEKLY).items()]
    }


def work(project: Project, title: str, call: Call) -> Work:
    def state() -> object:
        counts = project.posts.values_list("status").annotate(Count("pk"), Max("pk"))
        return [project.language, *counts.order_by("status")]

    return Work(project, title, call, state)
