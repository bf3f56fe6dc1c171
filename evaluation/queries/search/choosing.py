"""Choose terms on a set of labelled posts, by either method."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from evaluation.queries.search import swarm
from evaluation.queries.search.greedy import Problem
from evaluation.queries.search.index import Mask, Numbers
from evaluation.queries.search.mining import mine
from evaluation.queries.search.options import QueryOptions
from evaluation.queries.search.sample import Sample
from evaluation.queries.search.terms import distinct_terms, exclusions, inclusions, is_exclusion
from kwtweet.errors import InputError

NOISY_LABELS = 1.25


class Chooser:
    def __init__(self, sample: Sample, options: QueryOptions, neighbours: Sequence[str]) -> None:
        self.sample, self.options = sample, options
        self.seeds = options.allowed(inclusions(options.seeds))
        self.expanded = distinct_terms([*options.fixed, *self.seeds, *options.allowed(neighbours)])
        self.weights = sample.by_class(options.share)[sample.members]

    @cached_property
    def candidates(self) -> list[str]:
        return self._with_mined(self.expanded, self.sample.relevant)

    def terms(self) -> list[str]:
        return self.by_swarm()[0] if self.options.method == "pso" else self.by_greedy_search()

    def by_swarm(self) -> tuple[list[str], list[float]]:
        """The paper's method. Its candidates are the seeds and their neighbours alone."""
        options, candidates = self.options, inclusions(self.expanded)
        if not candidates:
            return [], []
        hits = self.sample.index.hits(candidates)[:, self.sample.members]
        excluded = exclusions(options.fixed)
        rows, history = swarm.optimise(
            swarm.term_costs(hits, self.weights),
            options.size - len(excluded),
            options.seed,
            fixed=range(len(inclusions(options.fixed))),
        )
        return [candidates[row] for row in rows] + excluded, history

    def by_greedy_search(self, beta: float | None = None) -> list[str]:
        beta = beta or self.options.beta
        terms = self._search(self.candidates, beta, [self.seeds, []])
        if self.options.max_exclusions:
            let_in = self.sample.index.matches([*terms, *self.seeds]) & ~self.sample.relevant
            candidates = self._with_mined(self.candidates, let_in, prefix="-")
            terms = self._search(candidates, beta, [terms, self.seeds])
        return inclusions(terms) + exclusions(terms)

    def _with_mined(self, terms: list[str], posts: Mask, prefix: str = "") -> list[str]:
        mined = mine(self.sample.index, posts & self.sample.members, self.options.languages)
        return distinct_terms([*terms, *(prefix + term for term in self.options.allowed(mined))])

    def _search(self, candidates: list[str], beta: float, starts: list[list[str]]) -> list[str]:
        if not inclusions(candidates):
            raise InputError("Every candidate is banned. Ban fewer terms.")
        options = self.options
        rows = {term: row for row, term in enumerate(candidates)}
        hits = self.sample.index.hits(candidates)[:, self.sample.members]
        excludes = np.array([is_exclusion(term) for term in candidates])
        seeds = [rows[seed] for seed in self.seeds if seed in rows]
        problem = Problem(
            hits,
            self.weights,
            self._penalties(len(candidates), seeds, beta),
            excludes,
            options.size,
            beta,
            max_exclusions=options.max_exclusions + len(exclusions(options.fixed)),
            fixed=range(len(options.fixed)),
        )
        chosen = problem.search([rows[term] for term in start if term in rows] for start in starts)
        return [candidates[row] for row in sorted(chosen, key=lambda row: (row not in seeds, row))]

    def _penalties(self, count: int, seeds: list[int], beta: float) -> Numbers:
        """Unless the user sets a least gain, leave the seeds only on evidence that should last.

        Adding a term or dropping a seed must gain more than one changed label could take back.
        """
        if self.options.min_gain is not None:
            return np.full(count, self.options.min_gain)
        totals = self.weights.sum(axis=0)
        # Near a perfect score, this is what F-beta loses to a miss and to a wrong hit of weight 1.
        losses = np.array([beta**2, 1]) / (1 + beta**2) / totals[0]
        noise = NOISY_LABELS * losses @ (totals / self.sample.counts)
        penalties = np.full(count, noise)
        penalties[seeds] = -noise
        return penalties
