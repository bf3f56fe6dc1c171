"""Simulated campaigns. Careful people give real crowd workers' answers, and sometimes slip."""

import json
import random
from collections import defaultdict
from statistics import fmean

import pytest

from annotation.agreement.overlap import keyword_set, pair_counts
from annotation.campaign.performance import Measure, measure, outliers

PEOPLE, CLICKER, CHECK_EVERY = 15, 0, 10


@pytest.fixture(scope="module")
def posts(research_data):
    return read_posts(research_data / "mturk/annotations.jsonl")


def read_posts(path):
    """Each post's words, and its three answers."""
    answers = defaultdict(list)
    for row in map(json.loads, path.read_text().splitlines()):
        answers[row["text"]].append(keyword_set(row["keywords"]))
    return [(text.split(), given) for text, given in answers.items() if len(given) == 3]


def f1(*answers):
    shared, total = pair_counts(answers)
    return shared / total if total else 1


def campaign(posts, seed, has_clicker, posts_each):
    """Whom the overview accuses, each time that everyone has tagged five more posts.

    The clicker takes as long as anyone, so only their answers can give them away.
    """
    chance = random.Random(seed)
    slips = [chance.uniform(0, 0.2) for _ in range(PEOPLE)]
    paces = [15 * chance.lognormvariate(0, 0.4) for _ in range(PEOPLE)]
    slips[CLICKER] = 1 if has_clicker else slips[CLICKER]

    def answer(person, words, careful):
        if chance.random() >= slips[person]:
            return careful
        return keyword_set(chance.choices(words, k=chance.randint(1, 3)))

    unused, answered, checks = chance.sample(posts, len(posts)), [], defaultdict(list)
    for done in range(1, posts_each + 1):
        people = chance.sample(range(PEOPLE), PEOPLE)
        for first in range(0, PEOPLE, 3):
            words, real = unused.pop()
            answered.append(
                [
                    (each, answer(each, words, own), paces[each] * chance.lognormvariate(0, 0.6))
                    for each, own in zip(people[first : first + 3], real, strict=True)
                ]
            )
        if done % CHECK_EVERY == 0:
            words, (expected, *real) = unused.pop()
            for each in people:
                checks[each].append(f1(answer(each, words, chance.choice(real)), expected))
        if done % 5 == 0:
            scores = {each: Measure(fmean(own), len(own)) for each, own in checks.items()}
            yield {found.member for found in outliers(measure(answered) | {"checks": scores})}


def found_clickers(posts, seeds):
    return fmean(CLICKER in list(campaign(posts, seed, True, 30))[-1] for seed in seeds)


def false_accusations(posts, seeds):
    return fmean(any(campaign(posts, seed, False, 100)) for seed in seeds)


def test_a_random_clicker_is_found_within_thirty_posts(posts):
    assert found_clickers(posts, range(100)) >= 0.9


def test_careful_people_are_hardly_ever_accused(posts):
    assert false_accusations(posts, range(40)) < 0.05


def test_agreement_is_pooled_over_every_pair_that_a_person_is_in():
    chance = random.Random(0)
    answers = [frozenset(chance.sample("abcdefgh", chance.randint(0, 4))) for _ in range(50)]
    found = measure([[(person, answer, None) for person, answer in enumerate(answers)]])
    pairs = [pair_counts([answers[0], other]) for other in answers[1:]]
    shared, total = map(sum, zip(*pairs, strict=True))
    assert found["agreement"][0] == (shared / total, 1)


@pytest.mark.parametrize(("on", "low", "usual"), [("time", 2, 20), ("checks", 0.1, 0.8)])
def test_time_or_checks_alone_can_show_someone_up(on, low, usual):
    others = {each: Measure(usual, 15) for each in (1, 2)}
    assert [found.member for found in outliers({on: others | {0: Measure(low, 15)}})] == [0]
    assert not list(outliers({on: others | {0: Measure(low, 2)}}))
    assert not list(outliers({on: {0: Measure(low, 15), 1: others[1]}}))
