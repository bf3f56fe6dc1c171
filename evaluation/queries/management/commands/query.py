from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Any

import orjson
from django_typer.management import command
from typer import Argument, Option

from annotation.corpus.command_options import LabelsReading, PostsReading
from annotation.corpus.commands import ReadingCommand
from annotation.corpus.readers import ReadOptions, read_labels, read_posts
from evaluation.queries.search.export import Filters, export, export_all
from evaluation.queries.search.options import Options
from evaluation.queries.search.saved import read_saved_query
from evaluation.queries.search.terms import parse_query, quoted
from kwtweet.commands import JsonOption, takes_options
from kwtweet.errors import InputError

if TYPE_CHECKING:
    from evaluation.queries.search.sample import Sample


def _terms(help: str) -> Any:
    return Option(metavar="A,B", help=help, show_default=False)


Labels = Annotated[Path, Argument(help="Posts with a `label` column.")]
Seeds = Annotated[list[str], _terms("The terms to start from.")]
Terms = Annotated[list[str] | None, _terms("The query's terms; -term is an exclusion.")]
Saved = Annotated[Path | None, Option("--query", help="A saved query.json, in place of --terms.")]
Anchor = Annotated[
    str, Option(help="The term that reach is measured against. [default: the first]")
]
Beta = Annotated[float, Option(help="Above 1 favours recall, below 1 precision.")]
Share = Annotated[float | None, Option(help="The true share of relevant posts, such as 0.05.")]
Neighbours = Annotated[int, Option(help="How many to take for each seed.")]
VectorFile = Annotated[
    Path | None,
    Option(
        "--embeddings", "--vectors", help="A GloVe or word2vec text file, in place of training."
    ),
]
Language = Annotated[str, Option(help="Chooses the stop list.")]
Seed = Annotated[int, Option(help="For the swarm, a random split and the intervals.")]


class Command(ReadingCommand):
    help = "Choose and score the keywords to collect posts with."

    @command()
    @takes_options
    def select(
        self,
        file: Labels,
        seeds: Seeds,
        size: Annotated[int, Option(help="The most terms, exclusions included.")] = Options.size,
        method: Annotated[str, Option(help="greedy, or pso for the paper's.")] = Options.method,
        beta: Beta = Options.beta,
        keep: Annotated[list[str] | None, _terms("Terms or -exclusions that must stay.")] = None,
        ban: Annotated[list[str] | None, _terms("Candidates never to choose.")] = None,
        max_exclusions: Annotated[int, Option(help="How many the search may add.")] = 0,
        share: Share = None,
        min_gain: Annotated[
            float | None,
            Option(help="What any term must add to F-beta. [default: set by the label count]"),
        ] = None,
        expert: Annotated[list[str] | None, _terms("Another list to compare with.")] = None,
        anchor: Anchor = "",
        split: Annotated[str, Option(help="Hold out by time or random.")] = Options.split,
        held_out: Annotated[float, Option(help="The share to hold out.")] = Options.held_out,
        neighbours: Neighbours = Options.neighbours,
        embeddings: VectorFile = None,
        language: Language = Options.language,
        seed: Seed = Options.seed,
        output: Annotated[Path | None, Option(help="A folder for query.json and charts.")] = None,
        *,
        reading: LabelsReading,
        as_json: JsonOption = False,
    ) -> None:
        """Choose terms from labelled posts, and test the choice on held-out ones."""
        from evaluation.queries.search import selection

        options = Options(
            seeds,
            method=method.lower(),
            size=size,
            beta=beta,
            keep=keep or (),
            ban=ban or (),
            max_exclusions=max_exclusions,
            share=share,
            min_gain=min_gain,
            expert=expert or (),
            anchor=anchor,
            split=split.lower(),
            held_out=held_out,
            neighbours=neighbours,
            language=language,
            seed=seed,
        )
        sample = self._sample(file, reading)
        report = selection.select(sample, options, self._vectors(embeddings, options))
        if output:
            _write(report, output)
        self._show(report, as_json, lambda: _wording().selection_text(report))

    @command()
    @takes_options
    def score(
        self,
        file: Labels,
        terms: Terms = None,
        saved: Saved = None,
        anchor: Anchor = "",
        share: Share = None,
        beta: Beta = Options.beta,
        seed: Seed = Options.seed,
        *,
        reading: LabelsReading,
        as_json: JsonOption = False,
    ) -> None:
        """Precision, recall, F1, reach and TRP of a query on all of a file's posts."""
        from evaluation.queries.search import selection

        query, saved_anchor = _query(terms, saved)
        sample = self._sample(file, reading)
        report = selection.assess(sample, query, anchor or saved_anchor, share, beta, seed)
        self._show(report, as_json, lambda: _wording().score_text(report))

    @command()
    @takes_options
    def expand(
        self,
        seeds: Seeds,
        file: Annotated[Path | None, Argument(help="Posts, which need no labels.")] = None,
        embeddings: VectorFile = None,
        neighbours: Neighbours = Options.neighbours,
        language: Language = Options.language,
        *,
        reading: PostsReading,
        as_json: JsonOption = False,
    ) -> None:
        """The seeds and their nearest neighbours: the terms to collect a pool with."""
        from evaluation.queries.search.embeddings import expand
        from evaluation.queries.search.index import Index

        options = Options(seeds, neighbours=neighbours, language=language)
        if vectors := self._vectors(embeddings, options):
            found = vectors.neighbours(options)
        elif file:
            posts = read_posts(file, reading.ignoring("followers", "created_at"))
            found = expand(Index(post.text for post in posts), options)
            self.note_rejected(posts.rejected)
        else:
            raise InputError("Give a file of posts, or --embeddings.")
        terms = [*options.seeds, *(neighbour["term"] for neighbour in found)]
        self._show({"terms": terms, "neighbours": found}, as_json, lambda: ", ".join(terms))

    @command()
    def export(
        self,
        terms: Terms = None,
        saved: Saved = None,
        to: Annotated[str, Option(help="x, x-stream, bluesky or mastodon. [default: all]")] = "",
        language: Annotated[str, Option(help="Only posts in this language.")] = "",
        reposts: Annotated[bool, Option(help="Whether to collect reposts.")] = True,
        as_json: JsonOption = False,
    ) -> None:
        """Write a query in the networks' own syntax."""
        query, filters = _query(terms, saved)[0], Filters(language, no_reposts=not reposts)
        if to:
            one = export(query, to.lower(), filters)
            self._show(asdict(one), as_json, lambda: "\n".join(one.queries))
        else:
            exports = export_all(query, filters)
            self._show(exports, as_json, lambda: _wording().exports_text(exports))

    def _sample(self, file: Path, options: ReadOptions) -> "Sample":
        from evaluation.queries.search.labels import one_label_each
        from evaluation.queries.search.sample import Sample

        reading = read_labels(file, options.ignoring("followers"))
        labels, ties = one_label_each(reading)
        self.note_rejected(reading.rejected)
        if ties:
            self.note(f"Left out: {ties:,} posts labelled relevant as often as not.")
        return Sample.of(labels)

    def _vectors(self, file: Path | None, options: Options) -> Any:
        from evaluation.queries.search.vector_files import read_vectors

        vectors = read_vectors(file, options) if file else None
        if file and vectors and (unplaced := vectors.unplaced(options.seeds)):
            self.note(f"{file.name} has no vector for {quoted(unplaced)}.")
        return vectors

    def _show(self, result: dict[str, Any], as_json: bool, text: Callable[[], str]) -> None:
        if as_json:
            self.say_json(result)
        else:
            self.say(text())
        for note in result.get("notes", []):
            self.note(note)


def _wording() -> ModuleType:
    """Slow to import, and not needed for --help or --json."""
    from evaluation.queries.search import wording

    return wording


def _query(terms: list[str] | None, saved: Path | None) -> tuple[list[str], str]:
    if bool(terms) == bool(saved):
        raise InputError("Give either --terms or --query.")
    return read_saved_query(saved) if saved else (parse_query(terms or ()), "")


def _write(report: dict[str, Any], folder: Path) -> None:
    from evaluation.queries.search.charts import CHARTS

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "query.json").write_bytes(orjson.dumps(report, option=orjson.OPT_INDENT_2))
    for name, chart in CHARTS.items():
        (folder / f"{name}.svg").write_bytes(chart(report))
