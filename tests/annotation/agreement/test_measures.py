import json
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.metrics import AnnotationTask, masi_distance
from statsmodels.stats.inter_rater import fleiss_kappa

from annotation.agreement.alpha import SMALL, alpha_masi
from annotation.agreement.measures import agreement, full_report
from annotation.agreement.universes import AnsweredPost, Universe, table_rows
from annotation.corpus.readers.records import AnswerRecord, PostRecord
from kwtweet.errors import InputError

WORDS = [
    "ferry",
    "pier",
    "storm",
    "gull",
    "tide",
    "rope",
    "net",
    "crab",
    "dock",
    "mast",
    "sail",
    "buoy",
    "reef",
    "cove",
]


def post(post_id, text, *answers, group=0):
    return AnsweredPost(
        post_id, text, dict(zip("abcd", map(frozenset, answers), strict=False)), group
    )


def campaign(size, seed=0):
    chance = random.Random(seed)
    posts = []
    for number in range(size):
        words = chance.sample(WORDS, 6)
        answers = [chance.sample(words[:4], chance.randint(0, 3)) for _ in range(2 + number % 2)]
        posts.append(post(str(number), " ".join(words), *answers, group=1 + number % 3))
    return posts


def records(text, *answers):
    return [AnswerRecord(PostRecord("1", text), str(n), list(a)) for n, a in enumerate(answers)]


@settings(max_examples=60)
@given(
    st.lists(
        st.lists(st.frozensets(st.sampled_from(WORDS), max_size=SMALL + 4), min_size=2, max_size=4),
        min_size=1,
        max_size=8,
    )
)
def test_alpha_is_nltks(posts):
    def distance(first, second):
        return masi_distance(first, second) if first or second else 0

    rows = [
        (coder, item, a) for item, answers in enumerate(posts) for coder, a in enumerate(answers)
    ]
    found = alpha_masi(posts)
    if len({answer for _, _, answer in rows}) == 1:
        assert found is None
    else:
        assert found[0] == pytest.approx(AnnotationTask(rows, distance).alpha(), abs=1e-9)


def test_alphas_interval_is_as_wide_as_its_spread_over_fresh_samples():
    def alpha(seed):
        return alpha_masi([list(each.answers.values()) for each in campaign(150, seed)])

    values, intervals = zip(*map(alpha, range(60)), strict=True)
    assert np.diff(intervals).mean() == pytest.approx(2 * 1.96 * np.std(values), rel=0.25)


def test_the_rows_of_each_universe():
    posts = [post("1", "Storm closes the pier", ["storm", "north pier"], ["storm closes"])]

    def rows(universe):
        return {case: votes for _, _, case, votes, _ in table_rows(posts, universe, "en")}

    proposed = {"storm": 1, "north pier": 1, "storm closes": 1}
    assert rows(Universe.PROPOSED) == proposed
    assert rows(Universe.CANDIDATES) == proposed | {"closes": 0, "closes the pier": 0, "pier": 0}
    assert rows(Universe.WORDS) == {"storm": 2, "closes": 1, "the": 0, "north": 1, "pier": 1}


@pytest.mark.parametrize("universe", Universe)
def test_kappa_is_that_of_the_downloadable_table(universe):
    posts = campaign(60)
    table = list(table_rows(posts, universe, "en"))
    report = full_report(posts, universe, "en")
    assert [(row["raters"], row["posts"]) for row in report["fleiss"]] == [(2, 30), (3, 30)]
    for row in report["fleiss"]:
        counts = [(yes, no) for _, raters, _, yes, no in table if raters == row["raters"]]
        assert row["kappa"] == pytest.approx(fleiss_kappa(counts))
        assert row["kappa"] == pytest.approx(1 - (1 - row["observed"]) / (1 - row["expected"]))


def test_two_raters_over_what_they_proposed_get_f1_minus_one():
    report = full_report(campaign(60)[::2], Universe.PROPOSED, "en")
    assert report["fleiss"][0]["kappa"] == pytest.approx(report["pairwise_f1"]["value"] - 1)


def test_a_group_or_pair_has_the_kappa_of_its_answers_alone():
    posts = campaign(60)
    report = full_report(posts, Universe.CANDIDATES, "en")

    def alone(some):
        return full_report(some, Universe.CANDIDATES, "en")["fleiss"]

    in_group = [row for row in report["groups"] if row["group"] == 2]
    assert in_group == [{"group": 2} | row for row in alone([p for p in posts if p.group == 2])]
    both = [post(p.id, p.text, p.answers["a"], p.answers["c"]) for p in posts if "c" in p.answers]
    assert report["pairs"][1] == {"annotators": ["a", "c"]} | alone(both)[0]


def test_intervals_follow_the_seed_and_not_the_order():
    posts = campaign(40)
    report = full_report(posts, Universe.CANDIDATES, "en")
    assert full_report(posts[::-1], Universe.CANDIDATES, "en") == report
    other = full_report(posts, Universe.CANDIDATES, "en", seed=1)["pairwise_f1"]
    assert other["value"] == report["pairwise_f1"]["value"]
    assert other["interval"] != report["pairwise_f1"]["interval"]


def test_the_most_disputed_come_first():
    posts = [
        post("agreed", "x", ["a"], ["a"]),
        post("half", "x", ["a", "b"], ["a", "c"]),
        post("split", "x", ["a"], ["b"]),
        post("empty", "x", [], []),
    ]
    disputed = full_report(posts, Universe.PROPOSED, "en")["disputed"]
    assert disputed == [{"id": "split", "f1": 0}, {"id": "half", "f1": 0.5}]


@pytest.mark.parametrize(
    ("answers", "kappa", "f1", "alpha"),
    [
        ([], "two answers", "two answers", "two answers"),
        (records("Storm", ["storm"]), "two answers", "two answers", "two answers"),
        (records("Storm", [], []), "Every rating", "Nobody gave", "Every answer"),
        (records("the", [], []), "no rows", "Nobody gave", "Every answer"),
        (records("Storm", ["#Storm"], ["storm!"]), "Every rating", None, "Every answer"),
        (records("", ["storm"], ["pier"]), "needs the posts' texts", None, None),
    ],
)
def test_an_undefined_figure_says_why(answers, kappa, f1, alpha):
    report = agreement(answers)
    json.dumps(report, allow_nan=False)
    first = report["fleiss"][0] if report["fleiss"] else {"kappa": None, "reason": report["reason"]}
    assert first["kappa"] is None
    assert kappa in first["reason"]
    for estimate, reason in [(report["pairwise_f1"], f1), (report["alpha_masi"], alpha)]:
        assert (estimate["value"] is None) == bool(reason)
        assert (reason or "") in (estimate["reason"] or "")


def test_bad_input_is_named():
    with pytest.raises(InputError, match="Unknown universe 'all'"):
        agreement([], "all")
    with pytest.raises(InputError, match="'0' has two answers"):
        agreement(records("Storm", ["a"]) * 2)
