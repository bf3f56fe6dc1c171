import pytest

from annotation.review.spelling import corrections
from annotation.review.tally import tallies
from kwtweet.text.occurrence import absent_keywords
from tests.support.rows import add_answers, add_posts

TEXT = (
    "Ferries to Iraq leave at -5 degrees, says Ana Silvas book on C++ and the U.S. lighthouse 2019"
)
CALL = "/api/v1/projects/harbour/review/"


@pytest.mark.parametrize(
    ("keyword", "expected"),
    [
        ("ligthhouse", ("typo", "lighthouse")),
        ("U.S. lihgthuose", ("typo", "U.S. lighthouse")),
        ("ferry", ("number", "Ferries")),
        ("degrees,", ("stray", "degrees")),
        ("“Iraq”.", ("stray", "Iraq")),
        ("(Iraq", ("stray", "Iraq")),
        ("book https://t.co/abc", ("stray", "book")),
        ("goo.gl/OmzlQl", ("stray", "")),
        *((kept, None) for kept in ["Iran", "lighthouse 2018", "Ana Silva", "C++", "U.S."]),
        *((kept, None) for kept in ["-5 degrees", "#Iraq", "Yahoo!", "24/7", "a (b)", "travel"]),
    ],
)
def test_what_is_proposed(keyword, expected):
    found = dict(corrections([keyword], absent_keywords([keyword], TEXT, "en"), TEXT, "en"))
    assert found.get(keyword) == expected


def test_many_are_accepted_at_once_and_undone_alone_or_together(admin, client_of, run_jobs):
    project, client = admin.project, client_of(admin)
    *posts, other = add_posts(project, ["The lighthouse is open"] * 3 + ["The harbour is open"])
    for post in (*posts, other):
        add_answers(post, ["ligthhouse", "open!!"], ["lighthouse"])

    def proposals():
        client.get(f"{CALL}vocabulary/")
        run_jobs()
        found = client.get(f"{CALL}vocabulary/").json()["result"]["proposals"]
        return {one["keyword"]: one for one in found}

    def misspelt():
        return [any(v.keyword == "ligthhouse" for v in one.votes) for one in tallies(project)]

    def decide(keyword, **how):
        return client.post(f"{CALL}vocabulary/", {"proposals": [found[keyword]["id"]], **how})

    found = proposals()
    steps = decide("ligthhouse").json()
    assert misspelt() == [False, False, False, True]
    assert [len(vote.members) for vote in next(tallies(project)).votes] == [2, 1]
    assert decide("ligthhouse").status_code == 409

    decide("open!!", decline=True)
    assert proposals() == {}
    assert next(tallies(project)).votes[1].keyword == "open!!"

    client.delete(f"{CALL}history/{steps[0]['id']}/")
    assert misspelt() == [True, False, False, True]
    client.delete(f"{CALL}history/{steps[1]['id']}/together/")
    assert all(misspelt())
    assert list(proposals()) == ["ligthhouse"]
