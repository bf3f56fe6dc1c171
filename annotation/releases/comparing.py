"""What changed from one release to another."""

from typing import Any

from annotation.releases import jobs
from annotation.releases.gold import id_order, shown_items
from annotation.releases.models import Release
from kwtweet.jobs.latest import Work
from kwtweet.jobs.models import Job
from kwtweet.text.normalise import distinct_keywords


def compare(old: Release, new: Release) -> dict[str, Any]:
    """Posts that were added, removed or changed."""
    before, after = dict(shown_items(old)), dict(shown_items(new))
    counts = dict.fromkeys(["added", "removed", "changed", "unchanged"], 0)
    changes = []
    for post in sorted(before.keys() | after.keys(), key=id_order):
        gained, lost = _difference(before.get(post, []), after.get(post, []), new.language)
        if post not in before or post not in after:
            change = "added" if post in after else "removed"
        else:
            change = "changed" if gained or lost else "unchanged"
        counts[change] += 1
        if change != "unchanged":
            changes.append({"id": post, "change": change, "gained": gained, "lost": lost})
    return {"old": old.name, "new": new.name, **counts, "posts": changes}


def comparison_work(old: Release, new: Release) -> Work:
    removed = new.project.posts.exclude(text_removed_at=None)
    return Work(
        new.project, "Compare releases", jobs.COMPARE(old=old.pk, new=new.pk), removed.count
    )


def comparison_job(job: Job, old: int, new: int) -> dict[str, Any]:
    return compare(job.project.releases.get(pk=old), job.project.releases.get(pk=new))


def _difference(before: list[str], after: list[str], language: str) -> tuple[list[str], list[str]]:
    if before == after:
        return [], []
    old, new = distinct_keywords(before, language), distinct_keywords(after, language)
    return (
        [keyword for key, keyword in new.items() if key not in old],
        [keyword for key, keyword in old.items() if key not in new],
    )
