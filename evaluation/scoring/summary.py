"""Put the outcomes of an experiment's tasks together as its report."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from evaluation.extractors.base import Trainable
from evaluation.extractors.parts_of_speech import tagger_name
from evaluation.extractors.registry import find_method
from evaluation.scoring.comparing import Scored, compare, defined
from evaluation.scoring.experiment import Experiment, Outcome
from evaluation.scoring.matches import Match
from evaluation.scoring.metrics import AP, COLUMNS, LENGTHS, Floats, figures
from evaluation.scoring.report import Coverage, Group, Report, Row
from evaluation.scoring.study import SECTIONS
from kwtweet.errors import InputError
from kwtweet.signature import Signature, data_hash, sign
from kwtweet.text.normalise import distinct
from kwtweet.text.occurrence import absent_keywords

MOST_AUTHORS = 30


class Summary:
    def __init__(self, experiment: Experiment, outcomes: Iterable[Outcome]) -> None:
        self.experiment = experiment
        self.settings = experiment.settings
        records = experiment.records
        self.scored: dict[tuple[str, Match], Scored] = defaultdict(
            lambda: Scored(np.zeros((len(records), COLUMNS)))
        )
        self.lengths: dict[str, Floats] = defaultdict(lambda: np.zeros((2, len(LENGTHS))))
        for outcome in outcomes:
            failed = {records[post].post.id: cause for post, cause in outcome.errors.items()}
            for match, scores in outcome.scores.items():
                self.scored[outcome.method, match].scores[outcome.posts] = scores
                self.scored[outcome.method, match].failed |= failed
            if outcome.lengths.size:
                self.lengths[outcome.method] += outcome.lengths

    def scores(self, method: str) -> Floats:
        return self.scored[method, self.settings.match].scores

    def report(self) -> Report:
        methods = {method: method for method in self.experiment.methods}
        results = self._compare(methods, self.settings.baseline, self.settings.match)
        if not any(row.posts for row in results):
            raise InputError(" ".join(map(_failures, results)))
        sections = {
            f"{match}-match": self._compare(methods, self.settings.baseline, match)
            for match in self.experiment.matches[1:]
        }
        for name, section in SECTIONS.items() if self.settings.study else ():
            sections[name] = self._compare(section.variants, section.baseline, self.settings.match)
        return Report(
            results=results,
            sections=sections,
            recall_by_length=self._by_length(),
            map_by_author=self._by_author(),
            posts=self._coverage(),
            # YAKE's variants all fail on the same posts, so one speaks for them.
            warnings=self._warnings(results + sections.get("ablations", [])[:1]),
            settings=self.settings,
            signature=self._signature(),
        )

    def _compare(self, methods: dict[str, str], baseline: str, match: Match) -> list[Row]:
        scored = {label: self.scored[method, match] for label, method in methods.items()}
        return compare(scored, baseline, self.experiment.folds, self.settings)

    def _by_length(self) -> list[Group]:
        counts = {method: self.lengths[method] for method in self.experiment.methods}
        return [
            Group(
                name=name,
                size=int(max(gold[length] for gold, _ in counts.values())),
                figures={
                    method: hits[length] / gold[length] if gold[length] else None
                    for method, (gold, hits) in counts.items()
                },
            )
            for length, name in enumerate(LENGTHS)
        ]

    def _by_author(self) -> list[Group]:
        authors = [record.post.author for record in self.experiment.records]
        named = [name for name, _ in Counter(filter(None, authors)).most_common(MOST_AUTHORS)]
        if not named:
            return []
        number = {name: index for index, name in enumerate(named)}
        group = np.array([number.get(author, len(named)) for author in authors])
        return [
            Group(
                name=[*named, "(others)"][index],
                size=int((group == index).sum()),
                figures={
                    method: defined(figures(self.scores(method)[group == index].sum(axis=0))[AP])
                    for method in self.experiment.methods
                },
            )
            for index in np.unique(group)
        ]

    def _coverage(self) -> Coverage:
        experiment = self.experiment
        gold = [
            (distinct(record.keywords), record.post.text)
            for record in experiment.records
            if record.post.text.strip()
        ]
        return Coverage(
            total=len(experiment.gold.records),
            scored=len(experiment.records),
            without_text=experiment.without_text,
            without_gold=experiment.without_gold,
            is_model_labelled=experiment.gold.is_model_labelled,
            gold_keywords=sum(len(keywords) for keywords, _ in gold),
            absent_from_text=sum(len(absent_keywords(*post)) for post in gold),
        )

    def _warnings(self, results: list[Row]) -> list[str]:
        experiment = self.experiment
        left_out = {
            "Posts without text": experiment.without_text,
            "Posts without gold keywords": experiment.without_gold,
            "Rows of the gold file that could not be read": len(experiment.gold.rejected),
        }
        warnings = [f"{what}, not scored: {count:,}." for what, count in left_out.items() if count]
        warnings += [_failures(row) for row in results if row.failed]
        known = {record.post.id for record in experiment.gold.records}
        for name, given in experiment.predictions.items():
            if missing := sum(record.post.id not in given for record in experiment.records):
                warnings.append(f"Posts missing from {name}, which score 0: {missing:,}.")
            if extra := len(given.keys() - known):
                warnings.append(f"Posts in {name} that are not in the gold set: {extra:,}.")
        return warnings

    def _signature(self) -> Signature:
        experiment, settings = self.experiment, self.settings
        extractors = {
            name: extractor
            for name, extractor in experiment.extractors.items()
            if name in experiment.methods
        }
        stated: dict[str, Any] = {
            name: getattr(settings, name)
            for name in ("top", "match", "average", "baseline", "pair_by", "folds_by", "language")
        }
        stated |= {"max_words": settings.max_words, "methods": ",".join(experiment.methods)}
        if any(extractor.uses_tags for extractor in extractors.values()):
            stated["tagger"] = tagger_name(experiment.batch)
        trained = [name for name, found in extractors.items() if isinstance(found, Trainable)]
        stated["cross_validated"] = ",".join(trained) or None
        if experiment.predictions:
            given = experiment.predictions.values()
            stated["predictions"] = data_hash(map(dict, given))
        # Stop lists come with yake, and the lexicon with textblob.
        libraries = {"yake", "pystemmer", *(["textblob"] * (stated.get("tagger") == "lexicon"))}
        libraries.update(*(extractor.libraries for extractor in extractors.values()))
        libraries.update(filter(None, (find_method(name).package for name in settings.methods)))
        return sign(experiment.data_hash, stated, settings.seed, libraries)


def _failures(row: Row) -> str:
    post, cause = min(row.failed.items())
    if not row.posts:
        return f"{row.method} failed on every post: {cause}"
    return (
        f"Posts on which {row.method} failed, left out of its figures: {len(row.failed):,}. "
        f"On post {post}: {cause}"
    )
