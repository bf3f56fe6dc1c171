"""The copies that no app keeps for itself: in jobs, the log, backups and other projects."""

from collections.abc import Iterator

from django.db import connection

from annotation.corpus.models import Post
from annotation.corpus.removal.copies import Copies, Frozen, Plan, frozen_copies, on_removal
from annotation.projects.models import Project
from kwtweet import home
from kwtweet.batching import batches


@on_removal.register
def in_reports(plan: Plan) -> Iterator[Copies]:
    """An import's report has examples, and quotes the rows that it rejected."""
    jobs = plan.project.jobs.filter(parent=None, key="")
    yield plan.excerpts_in("Jobs' reports", jobs, ["result", "error"])
    yield plan.excerpts_in("Log entries", plan.project.log.all(), ["details"])


@frozen_copies.register
def backups(plan: Plan) -> Iterator[Frozen]:
    folder = home.folder("backups")
    for path in sorted(folder.glob("*.sqlite3")):
        step = "Make a new backup with “kwtweet backup”, and delete this file."
        if path.name.startswith("daily-"):
            step += " It also goes by itself once there are seven newer ones."
        yield Frozen("Backup", str(path), "the project as it was then", step)
    step = "Delete or replace them. If you restore a backup, remove these texts again."
    if connection.vendor == "postgresql":
        step += " PostgreSQL keeps old rows on disk until it is vacuumed."
    yield Frozen(
        "Files", "Your own backups, exports and source files", "what they held before", step
    )


@frozen_copies.register
def other_projects(plan: Plan) -> Iterator[Frozen]:
    """Counted, not named: whoever removes a text need not belong to them."""
    others = Project.objects.exclude(pk=plan.project.pk).exclude(parent=plan.project)
    holding = {
        project
        for batch in batches(plan.ids.values())
        for project, text in Post.objects.filter(project__in=others, external_id__in=batch)
        .exclude(text="")
        .values_list("project", "text")
        if plan.quotations.held_by(text)
    }
    if holding:
        name = f"{len(holding)} other project{'s' * (len(holding) > 1)} on this site"
        yield Frozen("Projects", name, "some of these posts", "Remove them there too.")
