import random

import pytest

from annotation.corpus.quoting import (
    CUT,
    Quotations,
    copied_words,
    erased,
    is_erased,
    reproduces,
)
from kwtweet.text.normalise import normalise

POST = "RT @a: The ferry strike closes #port the north pier &amp; quay until Friday https://t.co/x"
TAGGED = "Crews walk out over unpaid wages again #a #b #c #d #e #f #g #h"
CHINESE = "渡轮罢工导致北码头关闭至周五。"


def without_posts(passage, texts):
    return Quotations.within([passage], texts).cut(passage)


@pytest.mark.parametrize(
    ("keyword", "text", "is_leak"),
    [
        (POST, POST, True),
        ("the FERRY strike closes the north pier & quay until friday", POST, True),
        ("ferry-strike-closes-the-north-pier-quay", POST, True),
        ("ferry strike closes the north", POST, False),
        ("National Union of Ferry and Harbour Workers", POST, False),
        ("crews walk out over unpaid wages", TAGGED, True),
        ("Ferry strike ends today", "@bob Ferry strike ends today!", True),
        ("Good morning", "Good morning", False),
        (CHINESE[:-2], CHINESE, True),
        ("渡轮罢工导致", CHINESE, False),
        ("one two three four five six", "", True),
        ("one two three four five", "", False),
    ],
)
def test_a_keyword_that_makes_up_most_of_its_post(keyword, text, is_leak):
    assert reproduces(keyword, text) == is_leak


def test_a_quotation_is_cut_in_spite_of_markup_and_small_edits():
    guidelines = (
        "Take:\n> the *ferry* strike closes the big north pier &\n> quay until Friday.\n\nGood."
    )
    assert without_posts(guidelines, [TAGGED, POST]) == "Take:\n> (post removed).\n\nGood."
    assert without_posts(f"如：{CHINESE}好", [CHINESE]) == "如：(post removed)。好"
    assert without_posts("we go on to a new pier", ["Unbelievably we go on to a new pier"]) == CUT
    assert without_posts("Pick “the north pier”.", [POST]) == "Pick “the north pier”."


@pytest.mark.parametrize(
    ("passage", "copied"),
    [
        ("CREWS walk out over unpaid wages again", (7, True)),
        (f"So true: “{TAGGED}”", (7, False)),
        ("RT @ann: Crews walk out over unpaid wages ag…", (6, True)),
        ("Pilots walk out over unpaid wages again", (0, False)),
    ],
)
def test_only_the_whole_post_or_its_clipped_start_is_a_copy(passage, copied):
    assert copied_words(TAGGED, passage) == copied


def test_a_stand_in_keeps_equal_keywords_equal():
    assert erased("Crews walk out") == erased("crews  walk out.") != erased("Crews walk in")
    assert all(map(is_erased, [erased("a"), normalise(erased("a")), "#withheld-3"]))
    assert not is_erased("removed text")


def test_posts_that_are_passed_over_early_are_quoted_nowhere():
    chance = random.Random(0)
    words = [
        "ferry", "STRIKE", "#port", "can't", "can’t", "o'clock's", "ｐｉｅｒ", "pier", "quay,", "é",
        "a_b", "3.5", "x@y.org", "@crew", "RT", "&amp;", "https://t.co/a", "north-east", "渡轮",
    ]  # fmt: skip
    cut = 0
    for _ in range(300):
        texts = [" ".join(chance.choices(words, k=chance.randint(4, 9))) for _ in range(5)]
        passage = f"See {chance.choice(texts).replace('pier', 'ｐｉｅｒ').replace(chr(39), '’')}"
        expected = Quotations(texts).cut(passage, excerpts=True)
        assert Quotations.within([passage], texts).cut(passage, excerpts=True) == expected
        cut += CUT in expected
    assert cut > 150
