"""Import files: the same steps, and the same report, for posts and for answers."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Protocol

from annotation.corpus.bulk import batches, throttled
from annotation.corpus.progress import Progress
from annotation.corpus.readers import Reading, ReadOptions, read_posts
from annotation.corpus.readers.reading import File
from annotation.corpus.readers.records import Rejected
from annotation.corpus.storing import PostStore, Stored
from annotation.projects.catalogue import find_or_create_project, project_named
from annotation.projects.models import Project
from kwtweet.errors import InputError
from kwtweet.options import Options, option


@dataclass(frozen=True)
class Mode(Options):
    strict: bool = option(False, "Store nothing if any row is bad")
    dry_run: bool = option(False, "Report, but store nothing")
    replace_text: bool = option(False, "Replace the texts of posts that have no answers")
    is_model: bool = option(False, "A model gave these answers", flags=["--model"])


POSTS_MODE = Mode.all(but=["is_model"])
ANSWERS_MODE = Mode.all(but=["replace_text"])
GOLD_MODE = Mode.only("strict", "dry_run")


@dataclass
class ImportReport:
    imported: int
    duplicates: int
    updated: int
    without_text: int
    rejected: list[Rejected] = field(default_factory=list)
    conflicts: list[Rejected] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)
    formats: dict[str, str] = field(default_factory=dict)
    is_stored: bool = True

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


class Store(Protocol):
    stored: Stored

    def add(self, records: Sequence[Any]) -> None: ...


def import_posts(
    project: Project | str,
    files: Sequence[File],
    options: ReadOptions | None = None,
    mode: Mode | None = None,
    progress: Progress | None = None,
) -> ImportReport:
    """A project that is given by name is created if need be."""

    def open_store(project: Project, mode: Mode) -> Store:
        return PostStore(project, replace_text=mode.replace_text, dry_run=mode.dry_run)

    readings = [read_posts(file, options) for file in files]
    return run_import(project, readings, open_store, mode or Mode(), progress)


def run_import(
    project: Project | str,
    readings: Sequence[Reading[Any]],
    open_store: Callable[[Project, Mode], Store],
    mode: Mode,
    progress: Progress | None,
) -> ImportReport:
    if mode.strict and not mode.dry_run:
        trial = run_import(project, readings, open_store, replace(mode, dry_run=True), progress)
        if trial.rejected or trial.conflicts:
            return replace(trial, imported=0, updated=0, without_text=0)
    for reading in readings[1:]:
        next(iter(reading))  # a file that gives nothing stops the import before it starts
    store, done = None, 0
    try:
        for batch in throttled(batch for reading in readings for batch in batches(reading)):
            store = store or open_store(_project(project, mode), mode)
            store.add(batch)
            done += len(batch)
            if progress:
                progress(done, 0, "")
    except InputError as error:
        if store and store.stored.imported and not mode.dry_run:
            kept = f"The {store.stored.imported:,} before it were stored; importing again is safe."
            raise InputError(f"{error} {kept}") from None
        raise
    assert store
    rejected = [row for reading in readings for row in reading.rejected] + store.stored.rejected
    return ImportReport(
        imported=store.stored.imported,
        duplicates=store.stored.duplicates,
        updated=store.stored.updated,
        without_text=store.stored.without_text,
        rejected=sorted(rejected, key=lambda row: (row.file, row.line)),
        conflicts=store.stored.conflicts,
        left_out=dict(sum((reading.left_out for reading in readings), Counter())),
        formats={reading.name: reading.layout.format for reading in readings},
        is_stored=not mode.dry_run,
    )


def _project(project: Project | str, mode: Mode) -> Project:
    if isinstance(project, Project):
        return project
    if mode.dry_run:
        return project_named(project) or Project(pk=0, name=project)  # stands for an empty one
    return find_or_create_project(project)
