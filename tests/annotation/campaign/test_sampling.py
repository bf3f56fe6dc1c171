from datetime import date

import pytest

from annotation.campaign.sampling import Candidate, Criteria, Sample, text_hash
from kwtweet.errors import InputError

# author, followers, day of September, text
POSTS = [
    ("star", 900, 1, "Rare words"),
    ("news", 500, 1, "Flood warning https://t.co/a"),
    ("news", 510, 2, "flood  WARNING https://t.co/b"),
    ("news", 505, 2, "RT @star: Rare words"),
    ("shop", 20, 1, "Open"),
    ("shop", 20, 2, "Closed"),
    ("shop", 20, 9, "Open again"),
    ("", None, None, "Undated"),
]
CANDIDATES = [
    Candidate(pk, author, fans, day and date(2017, 9, day), "RT" in text, text_hash(text))
    for pk, (author, fans, day, text) in enumerate(POSTS)
]
TWO_DAYS = {"since": date(2017, 9, 1), "until": date(2017, 9, 2)}


@pytest.mark.parametrize(
    ("criteria", "kept"),
    [
        ({}, [0, 1, 2, 3, 4, 5, 6, 7]),
        (TWO_DAYS, [0, 1, 2, 3, 4, 5]),
        ({"drop_reposts": True, "drop_duplicates": True}, [0, 1, 4, 5, 6, 7]),
        ({"top_authors": 2}, [0, 1, 2, 3]),
        (TWO_DAYS | {"min_posts_per_day": 1}, [1, 2, 3, 4, 5]),
        # The most followed of those who post often enough.
        (TWO_DAYS | {"min_posts_per_day": 1, "top_authors": 1}, [1, 2, 3]),
    ],
)
def test_criteria(criteria, kept):
    sample = Sample(CANDIDATES, Criteria(**criteria))
    assert [post.pk for post in sample.posts] == kept
    assert sum(sample.left_out.values()) == len(POSTS) - len(kept)


def test_missing_data_is_named_as_such():
    unknown = CANDIDATES[0]._replace(pk=8, author="new", followers=None)
    posts = [*CANDIDATES, unknown]
    assert Sample(posts, Criteria(top_authors=2)).left_out == {
        "without an author": 1,
        "without a follower count": 1,
        "by less followed authors": 3,
    }
    assert Sample(posts, Criteria(**TWO_DAYS)).left_out == {
        "without a date": 1,
        "outside the dates": 1,
    }
    undated = [*CANDIDATES[:-1], unknown._replace(day=None)]
    assert Sample(undated, Criteria(min_posts_per_day=0.2)).left_out == {
        "without a date": 1,
        "by authors who post too rarely": 1,
    }


def test_an_empty_sample_is_refused_with_the_criterion_to_blame():
    with pytest.raises(InputError, match="the last 1 are without an author"):
        Sample(CANDIDATES[-1:], Criteria(top_authors=5))
