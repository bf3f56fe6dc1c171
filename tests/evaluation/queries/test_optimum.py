"""The searches against optima found another way."""

from itertools import combinations

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp
from sklearn.metrics import fbeta_score

from annotation.corpus.readers import read_labels
from evaluation.queries.search import swarm
from evaluation.queries.search.choosing import Chooser
from evaluation.queries.search.greedy import Problem
from evaluation.queries.search.options import QueryOptions
from evaluation.queries.search.sample import Sample
from tests.evaluation.queries.posts import sample_of


def random_problem(seed):
    random = np.random.default_rng(seed)
    relevant = random.random(150) < 0.4
    rates = np.where(relevant, random.uniform(0.05, 0.4, (12, 1)), random.uniform(0, 0.15, (12, 1)))
    hits, weights = random.random((12, 150)) < rates, random.choice([1.0, 3.0], 150)
    problem = Problem(
        sparse.csr_array(hits.astype(float)),
        np.column_stack([relevant, ~relevant]) * weights[:, None],
        penalties=np.full(12, 0.005),
        excludes=np.arange(12) >= 10,
        size=4,
        beta=[0.5, 1, 2][seed % 3],
        max_exclusions=1,
    )
    return problem, hits, relevant, weights


def test_greedy_search_reaches_or_nears_the_brute_force_optimum():
    gaps = []
    for seed in range(30):
        problem, hits, relevant, weights = random_problem(seed)
        chosen = problem.search()
        matched = hits[[row for row in chosen if row < 10]].any(axis=0)
        matched &= ~hits[[row for row in chosen if row >= 10]].any(axis=0)
        f_beta = fbeta_score(relevant, matched, beta=problem.beta, sample_weight=weights)
        assert problem.value(chosen) == pytest.approx(f_beta - 0.005 * len(chosen))
        sets = (rows for size in range(1, 5) for rows in combinations(range(12), size))
        best = max(problem.value(list(rows)) for rows in sets if not {10, 11} <= set(rows))
        gaps.append(best - problem.value(chosen))
    assert min(gaps) > -1e-9
    assert max(gaps) < 0.02
    assert np.mean(np.array(gaps) < 1e-9) >= 0.8


def test_a_swap_undoes_a_greedy_first_choice():
    sample = sample_of(["wide west"] * 4 + ["wide east"] * 4 + ["west", "east"] * 2, ["other"] * 9)
    options = QueryOptions("wide", size=2, min_gain=0)
    assert set(Chooser(sample, options, []).terms()) == {"west", "east"}


def best_margin(hits, relevant, f1, size):
    """The most that any set gains on this F1: 2·TP − F1·(relevant + matched), proven by MILP."""
    terms, posts = hits.shape
    right, wrong = hits[:, relevant], hits[:, ~relevant].tocoo()
    pairs, found = np.arange(wrong.nnz), np.count_nonzero(relevant)
    of_term = sparse.coo_array((np.ones(wrong.nnz), (pairs, wrong.row)), (wrong.nnz, terms))
    of_post = sparse.coo_array((np.ones(wrong.nnz), (pairs, wrong.col)), (wrong.nnz, posts - found))
    rows = sparse.block_array(
        [
            [-right.T, sparse.eye_array(found), None],  # found only through a chosen term
            [of_term, None, -of_post],  # let in by every chosen term that it holds
            [sparse.coo_array(np.ones((1, terms))), None, None],
        ]
    )
    limits = np.append(np.zeros(rows.shape[0] - 1), size)
    costs = np.repeat([0, f1 - 2, f1], [terms, found, posts - found])
    result = milp(
        costs,
        constraints=LinearConstraint(rows, ub=limits),
        integrality=np.arange(terms + posts) < terms,
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    assert result.success
    return -result.fun - f1 * found


@pytest.mark.parametrize("event", ["alberta", "sandy", "west-texas"])
def test_no_set_of_five_real_terms_beats_the_search(research_data, event):
    sample = Sample.of(list(read_labels(research_data / f"crisislex/{event}.csv"))[:1000])
    chooser = Chooser(sample, QueryOptions("help", size=5, min_gain=0), [])
    f1 = fbeta_score(sample.relevant, sample.index.matches(chooser.terms()), beta=1)
    hits = sample.index.hits(chooser.candidates)
    assert best_margin(hits, sample.relevant, f1, 5) == pytest.approx(0, abs=1e-5)


def test_the_swarms_objective_is_the_papers():
    sample = sample_of(["a b", "a", "c"], ["a", "b", "b", "d", "d"])
    costs = swarm.term_costs(sample.index.hits(["a", "b"]), sample.by_class())
    irrelevance, retrieval = (1 / 5 + 2 / 5) / 2, 1 - 3 / 8
    z = swarm.objective(np.array([[2, 0, 1], [1, 2, 1], [0, 0, 0]]), costs)
    assert z.tolist() == pytest.approx([(irrelevance + retrieval) / 2] * 2 + [np.inf])


def test_the_swarm_is_seeded_and_finds_the_optimum_of_a_small_problem():
    costs = np.random.default_rng(1).random(8)
    rows, history = swarm.optimise(costs, size=3, seed=5)
    assert rows == [costs.argmin()]
    assert history == sorted(history, reverse=True)
    assert (len(history), history[-1]) == (100, costs.min())
    many = np.random.default_rng(1).random(60)
    assert (
        swarm.optimise(many, 10, seed=1)
        == swarm.optimise(many, 10, seed=1)
        != swarm.optimise(many, 10, seed=2)
    )
