"""Whole reports against the definitions, written out again with plain sets."""

import random
from itertools import pairwise
from statistics import fmean

import pytest

WORDS = "ant bee cat dog elk fox gnu hen ibis jay koi lynx".split()  # noqa: SIM905
PHRASES = WORDS + [f"{a} {b}" for a, b in pairwise(WORDS)]


def f1(given, gold, size=None):
    hits = len(set(given) & set(gold))
    precision, recall = hits / (size or len(given) or 1), hits / len(gold)
    return 2 * precision * recall / (precision + recall) if hits else 0


def f1_at(pairs, cut=None):
    """From whole rankings. `cut` is where a method that only ranks is stopped."""
    return {
        "5": fmean(f1(ranking[:5], gold, 5) for ranking, gold in pairs),
        "M": fmean(f1(ranking[:cut], gold) for ranking, gold in pairs),
        "O": fmean(f1(ranking[: len(gold)], gold, len(gold)) for ranking, gold in pairs),
    }


@pytest.fixture(scope="module")
def posts():
    draw, posts = random.Random(0), []
    for number in range(150):
        answers = [draw.sample(PHRASES, draw.randint(0, 3)) for _ in range(draw.randint(1, 3))]
        answers[0] = answers[0] or ["ant"]
        start = draw.randint(0, 4)
        posts.append(
            {
                "id": str(number),
                "text": " ".join([*WORDS[start : start + 8], f"n{number}"]),
                "answers": answers,
                "gold": list(dict.fromkeys(word for answer in answers for word in answer)),
                "ranking": draw.sample(PHRASES, draw.randint(0, 14)),
            }
        )
    return posts


@pytest.fixture
def run(posts, evaluate):
    """The same rankings as a file's predictions, and from a method that is cut at 4."""
    rows = [
        {"id": post["id"], "text": post["text"], "annotator": f"p{n}", "keywords": answer}
        for post in posts
        for n, answer in enumerate(post["answers"])
    ]
    ranker = {post["text"]: post["ranking"] for post in posts}.get
    predictions = {"file": [post["ranking"] for post in posts]}
    return lambda **more: evaluate(rows, {"ranker": ranker}, predictions=predictions, top=4, **more)


def test_f1_at_five_at_the_methods_own_length_and_at_the_golds(posts, run):
    ranker, file = run().results
    pairs = [(post["ranking"], post["gold"]) for post in posts]
    assert file.f1_at == pytest.approx(f1_at(pairs))
    assert ranker.f1_at == pytest.approx(f1_at(pairs, 4))
    assert file.f1 == ranker.f1 == pytest.approx(fmean(f1(r[:4], gold, 4) for r, gold in pairs))


def test_micro_averages_of_the_same(posts, run):
    def pooled(cut):
        pairs = [(post["ranking"][: cut(post)], post["gold"]) for post in posts]
        given, gold = ([(n, w) for n, pair in enumerate(pairs) for w in pair[i]] for i in (0, 1))
        return f1(given, gold)

    cuts = {"5": lambda post: 5, "M": lambda post: None, "O": lambda post: len(post["gold"])}
    expected = {name: pooled(cut) for name, cut in cuts.items()}
    assert run(average="micro").results[1].f1_at == pytest.approx(expected)


def test_the_gold_itself_scores_1(posts, evaluate):
    gold = [{"text": post["text"], "keywords": post["gold"]} for post in posts]
    (row,) = evaluate(gold, predictions={"gold": [post["gold"] for post in posts]}).results
    assert row.f1_at["M"] == row.f1_at["O"] == 1


@pytest.mark.parametrize("kind", ["present", "absent"])
def test_present_and_absent_keywords_apart(posts, run, kind):
    def of_kind(keywords, post):
        return [k for k in keywords if (f" {k} " in f" {post['text']} ") == (kind == "present")]

    pairs = [(of_kind(post["ranking"], post), of_kind(post["gold"], post)) for post in posts]
    pairs = [pair for pair in pairs if pair[1]]
    _, row = getattr(run(), kind)
    assert row.posts == len(pairs) < len(posts)
    assert row.f1_at == pytest.approx(f1_at(pairs))
    assert row.recall == pytest.approx(fmean(len({*r[:4]} & {*g}) / len(g) for r, g in pairs))


def test_partial_matches(posts, run):
    def credit(these, those):
        best = [max((f1(a.split(), b.split()) for b in those), default=0) for a in these]
        return fmean(best or [0])

    precisions = [credit(post["ranking"][:4], post["gold"]) for post in posts]
    recalls = [credit(post["gold"], post["ranking"][:4]) for post in posts]
    both = [2 * p * r / (p + r or 1) for p, r in zip(precisions, recalls, strict=True)]
    row = run().partial[0]
    assert [row.precision, row.recall, row.f1] == pytest.approx(
        [fmean(precisions), fmean(recalls), fmean(both)]
    )


def test_people_and_methods_against_the_same_reduced_references(posts, run):
    def mean(score):
        means = []
        for post in posts:
            answers = list(filter(None, post["answers"]))
            if len(answers) > 1:
                others = [{w for b in answers if b is not a for w in b} for a in answers]
                means.append(fmean(map(score, [post["ranking"]] * 3, answers, others)))
        return len(means), pytest.approx(fmean(means))

    people = run().people
    first, ranker, file = people.results
    assert (people.posts, people.f1) == mean(lambda _, answer, others: f1(answer, others))
    assert first.f1_at["M"] == pytest.approx(people.f1)
    assert (file.posts, file.f1_at["M"]) == mean(lambda ranking, _, others: f1(ranking, others))
    assert (ranker.posts, ranker.f1) == mean(lambda r, a, others: f1(r[: len(a)], others, len(a)))


def test_each_miss_has_one_class(posts, run):
    expected = dict.fromkeys(["absent", "wrong_boundary", "ranked_too_low", "never_proposed"], 0)
    for post in posts:
        top = post["ranking"][:4]
        wrong = {word for phrase in top if phrase not in post["gold"] for word in phrase.split()}
        for keyword in set(post["gold"]) - set(top):
            if f" {keyword} " not in f" {post['text']} ":
                expected["absent"] += 1
            elif keyword in post["ranking"]:
                expected["ranked_too_low"] += 1
            else:
                expected["wrong_boundary" if wrong & {*keyword.split()} else "never_proposed"] += 1
    assert all(expected.values())
    assert run().errors == dict.fromkeys(["ranker", "file"], expected | {"no_text": 0})


def test_a_shared_stop_word_is_no_wrong_boundary(evaluate):
    gold = [{"text": "Bank of Norwick and Isle of Wight", "keywords": ["Isle of Wight"]}]
    report = evaluate(gold, predictions={"a": [["Bank of Norwick"]], "b": [["Wight"]]})
    assert (report.errors["a"]["never_proposed"], report.errors["b"]["wrong_boundary"]) == (1, 1)


def test_under_the_stemmed_match_presence_goes_by_stems(evaluate):
    gold = [{"text": "More power cuts, says Alder", "keywords": ["power cut", "cut says"]}]
    absent = [
        evaluate(gold, "rake", match=m).posts.absent_from_text for m in ("default", "stemmed")
    ]
    assert absent == [2, 1]


def test_knowing_when_to_give_nothing(evaluate):
    gold = [{"id": n, "text": f"Post {n} #pier", "keywords": ["pier"] * (n < 4)} for n in range(8)]
    mine = {0: ["pier"], 1: ["pier", "post"], 2: [], 3: [], 4: [], 5: [], 6: ["post"]}
    report = evaluate(gold, "hashtags", predictions={"mine": mine})
    assert (report.posts.scored, report.no_keyword.posts) == (4, 4)
    assert report.no_keyword.gave_nothing == {"hashtags": 0, "mine": 0.5}
    overall = [row.f1_at["M"] for row in report.no_keyword.results]
    assert overall == pytest.approx([4 / 8, (1 + 2 / 3 + 2) / 8])


def test_each_post_is_matched_in_its_own_language(evaluate):
    gold = [
        {"text": "Isparta bugün çok güzel ve sıcak bir gün geçiriyor", "keywords": ["ISPARTA"]},
        {"text": "The ferries are not running in the storm", "keywords": ["ferries"]},
        {"text": "The piers of the harbour are closed for the day", "keywords": ["piers"]},
    ]
    report = evaluate(gold, predictions={"a": [["ısparta"], ["ferry"], ["pier"]]}, match="stemmed")
    assert report.results[0].map == 1
    assert "English (67%) and Turkish (33%), recognised" in str(report)
