"""Ask for the explorer's results. Extractors are heavy, so they only ever run in jobs."""

from django.db.models import Count, Max

from annotation.projects.models import Member
from annotation.review.withholding import is_tagging, withheld_from
from evaluation.explorer import jobs
from evaluation.explorer.finding import Subject
from evaluation.explorer.live import find_fetch
from kwtweet.errors import Conflict, InputError
from kwtweet.jobs.latest import Work, job_for
from kwtweet.jobs.models import Job
from kwtweet.jobs.types import Call
from kwtweet.text import normalise

VIEWS = {
    "posts": "Post by post",
    "summed": "All together",
    "weeks": "Week by week",
    "joined": "As one text",
}


def search_work(
    member: Member,
    view: str,
    q: Subject,
    method: str,
    keyword: str = "",
    versus: Subject | None = None,
    live: int | None = None,
) -> Work:
    """`live` is the job that fetched the posts of `q` from a network."""
    if live:
        fetch = find_fetch(member.project, live)
        if fetch.arguments["query"] != str(q):
            raise InputError(f"Job {live} fetched {fetch.arguments['query']}, not {q}.")
        if not fetch.is_done:
            raise Conflict("The posts have not been fetched yet.")
    tagger = member.pk if is_tagging(member) else None  # all others share one result
    asked = {"query": str(q), "method": method, "live": live, "tagger": tagger}
    if view == "weeks":
        return _work(member, f"Explore {q} by week", jobs.WEEKS(**asked))
    if view == "summed":
        call = jobs.SUMMED(**asked, versus=str(versus or ""))
        return _work(member, f"Explore {q}" + (f" and {versus}" if versus else ""), call)
    return _work(member, f"Explore {q}", jobs.POSTS(**asked, keyword=keyword))


def start_comparing(member: Member, text: str, methods: list[str]) -> Job:
    return job_for(_work(member, "Compare methods", jobs.COMPARE(text=text, methods=methods)))


def _work(member: Member, title: str, call: Call) -> Work:
    project = member.project

    def state() -> object:
        counts = project.posts.values_list("status").annotate(Count("pk"), Max("pk"))
        withheld = withheld_from(member).count() if call.arguments.get("tagger") else 0
        return [project.language, normalise.VERSION, withheld, *counts.order_by("status")]

    return Work(project, title, call, state)
