from collections import Counter
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated

from django_typer.management import command
from typer import Argument, Option

from annotation.corpus import collecting, hydrating
from annotation.corpus import command_options as file
from annotation.corpus.commands import TransferCommand
from annotation.corpus.exporting import posts_export
from annotation.corpus.importing import POSTS_MODE, Mode, import_posts
from annotation.corpus.removal import posts_named, releases_holding, remove_texts
from annotation.projects.catalogue import find_or_create_project
from annotation.projects.commands import ProjectOption, open_project
from annotation.projects.log import record_command
from annotation.projects.models import Project
from kwtweet.commands import JsonOption, takes_options
from kwtweet.errors import InputError, KWTweetError
from kwtweet.server.database import ensure_database

Terms = Annotated[list[str] | None, Option(help="May be given several times.")]
Day = Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="This day counts, in UTC.")]
Maximum = Annotated[int, Option("--max", min=1, help="Stop after this many posts.")]
CostOnly = Annotated[bool, Option("--dry-run", help="Only say how many paid reads it may make.")]
NETWORK_NAMES = "x|bluesky|mastodon[:HOST]"


class Command(TransferCommand):
    help = "Import, export, collect, hydrate or remove posts."

    @command(name="import")
    @takes_options
    def import_(
        self,
        files: file.Files,
        project: ProjectOption,
        options: file.PostsReading,
        mode: Annotated[Mode, POSTS_MODE],
        as_json: JsonOption = False,
    ) -> None:
        """Import posts from files as they are, creating the project if need be."""
        ensure_database()
        report = import_posts(project, files, options, mode, self.show_progress)
        self.report(report, "post", mode, as_json)

    @command()
    def export(
        self,
        project: ProjectOption,
        output: file.OutputOption = None,
        kind: file.FormatOption = None,
    ) -> None:
        """Write the project's posts as JSON Lines, CSV or xlsx."""
        self.export_to(posts_export(open_project(project).posts.all()), output, kind)

    @command()
    def collect(
        self,
        project: ProjectOption,
        network: Annotated[str, Option(metavar=NETWORK_NAMES)],
        account: Terms = None,
        hashtag: Terms = None,
        query: Terms = None,
        since: Day = None,
        until: Day = None,
        maximum: Maximum = collecting.DEFAULT_MAXIMUM,
        dry_run: CostOnly = False,
        as_json: JsonOption = False,
    ) -> None:
        """Collect posts from a network. Run it again to go on after an interruption."""
        kinds = {"account": account, "hashtag": hashtag, "query": query}
        if len(given := [(by, terms) for by, terms in kinds.items() if terms]) != 1:
            raise InputError("Give --account, --hashtag or --query: one kind at a time.")
        days = (since and since.date(), until and until.date())
        plan = collecting.plan_collection(network, *given[0], maximum, *days)
        if self._stop_at_cost(collecting.paid_reads(plan.network, maximum), dry_run, as_json):
            return
        ensure_database()
        plan.project = find_or_create_project(project)
        collection = collecting.unfinished_like(plan.project, plan) or plan
        collection.save()
        collecting.collect(collection, self.show_progress)
        for problem in collection.problems.values():
            self.note(problem)
        if as_json:
            counts = ("found", "imported", "left_out", "reads", "problems")
            self.say_json({name: getattr(collection, name) for name in counts})
        else:
            self.say(f"Found {collection.found:,} posts, of which {collection.imported:,} are new.")

    @command()
    def hydrate(
        self,
        project: ProjectOption,
        ids: Annotated[
            Path | None,
            Argument(help="Ids, links or a .key archive. Default: the project's posts."),
        ] = None,
        network: Annotated[
            str, Option(metavar=NETWORK_NAMES, help="Where the file's ids are from, if not X.")
        ] = "",
        docs: Annotated[Path | None, Option(metavar="DIR", help="Write DIR/docsutf8/.")] = None,
        recheck: Annotated[
            bool, Option("--recheck", help="Ask for all posts, and remove the texts of those gone.")
        ] = False,
        maximum: Maximum = hydrating.DEFAULT_MAXIMUM,
        dry_run: CostOnly = False,
        as_json: JsonOption = False,
    ) -> None:
        """Fetch the texts of posts known only by id, and list those that are gone."""
        ensure_database()
        if network and not ids:
            raise InputError("--network says where a file's ids are from, so it needs a file.")
        records = hydrating.read_ids(ids, network) if ids else []
        if dry_run and records:
            counts = Counter(record.network for record in records if record.network)
            self._stop_at_cost(min(hydrating.paid_lookups(counts), maximum), dry_run, as_json)
            return
        found = find_or_create_project(project) if records else open_project(project)
        hydrating.store_ids(found, records, is_network_stated=bool(network))
        only = list(dict.fromkeys(record.id for record in records)) or None
        plan = hydrating.plan_hydration(found, recheck, maximum, only)
        reads = hydrating.paid_lookups({name: len(posts) for name, posts in plan.items()})
        if self._stop_at_cost(reads, dry_run, as_json):
            return
        result = hydrating.hydrate(found, plan, self.show_progress)
        if docs:
            hydrating.write_docs(found, only, docs)
        self._report_hydration(found, result, as_json)

    @command()
    def remove(
        self,
        project: ProjectOption,
        posts: Annotated[list[str] | None, Argument(help="Ids or links.")] = None,
        author: Annotated[str, Option(help="All posts by this account.")] = "",
        as_json: JsonOption = False,
    ) -> None:
        """Remove posts' texts for good, keeping their ids and answers."""
        found = open_project(project)
        removed = remove_texts(found, posts_named(found, posts or [], author))
        record_command(found, "corpus:remove", posts=len(removed))
        releases = self._releases_holding(found, removed)
        if as_json:
            self.say_json({"removed": removed, "releases": releases})
        else:
            self.say(f"Texts removed: {len(removed):,}.")

    def _stop_at_cost(self, reads: int, dry_run: bool, as_json: bool) -> bool:
        if dry_run and as_json:
            self.say_json({"paid_reads": reads})
        elif dry_run or reads:
            (self.say if dry_run else self.note)(collecting.cost_notice(reads))
        return dry_run

    def _report_hydration(
        self, project: Project, result: hydrating.Hydration, as_json: bool
    ) -> None:
        gone = list(hydrating.missing(project).values_list("post__external_id", "outcome"))
        releases = self._releases_holding(project, result.removed)
        waiting = hydrating.due(project, recheck=False).count()
        if as_json:
            missing = [{"id": post_id, "reason": reason} for post_id, reason in gone]
            self.say_json(
                asdict(result) | {"missing": missing, "waiting": waiting, "releases": releases}
            )
        else:
            for post_id, reason in gone:
                self.say(f"{post_id}\t{reason}")
            self.say(
                f"Hydrated: {result.hydrated:,}. Gone: {len(gone):,}. "
                f"Texts removed: {len(result.removed):,}. Still to ask for: {waiting:,}."
            )
        if result.problems:
            raise KWTweetError(" ".join(result.problems))

    def _releases_holding(self, project: Project, removed: list[str]) -> list[str]:
        names = [release.name for release in releases_holding(project, removed)]
        if names:
            self.note(f"These releases hold a removed post, and do not change: {', '.join(names)}.")
        return names
