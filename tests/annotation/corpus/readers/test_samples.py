"""Files as real tools wrote them, against the values that were recorded with them."""

import gzip
import html
import json

import pytest

from annotation.corpus.readers import (
    Source,
    read_answers,
    read_gold,
    read_labels,
    read_posts,
    read_predictions,
)
from kwtweet.errors import InputError


def samples(research_data):
    expected = json.loads((research_data / "formats/expected.json").read_text("utf-8"))
    return {
        research_data / "formats" / name: each for name, each in expected.items() if "/" in name
    }


def test_every_sample_gives_its_posts(research_data):
    for path, expected in samples(research_data).items():
        if not expected["unique_ids"]:
            continue
        posts, first = list(read_posts(path)), expected["first"]
        assert len({post.id for post in posts}) == expected["unique_ids"], path
        text = html.unescape(first["text"]).replace("\\n", "\n")
        if original := first.get("retweet_of"):
            text = text[: text.index(": ") + 2] + html.unescape(original["text"])
        assert (posts[0].id, posts[0].text) == (first["id"], text), path
        assert posts[0].author == (first["author"] or ""), path
        assert posts[0].is_repost == text.startswith("RT @"), path
        assert posts[0].network, path
        date = first["date"].replace("8/16/2016 19:22:57", "2016-08-16T19:22:57Z")
        assert f"{posts[0].created_at:%Y-%m-%dT%H:%M:%SZ}" == date, path


def test_gzip_of_a_sample_gives_the_same(research_data):
    for path, expected in samples(research_data).items():
        if expected["unique_ids"]:
            packed = Source.of_bytes(f"{path.name}.gz", gzip.compress(path.read_bytes(), 1))
            assert list(read_posts(packed)) == list(read_posts(path)), path


def test_ruined_ids_are_refused(research_data):
    folder = research_data / "formats/excel-damaged"
    with pytest.raises(InputError, match=r"Line 2: The id '1.02806E\+18' has lost digits.*as Text"):
        list(read_posts(folder / "trump_ids_lost.csv"))
    mixed = read_posts(folder / "538_poll_mixed.csv")
    assert len(list(mixed)) == 445
    assert ["has lost digits" in row.reason for row in mixed.rejected] == [True] * 3


def test_twarc_csv_and_json_agree(research_data):
    pages = {
        post.id: post for post in read_posts(research_data / "formats/twarc2-pages/brexit.jsonl")
    }
    table = list(read_posts(research_data / "formats/twarc-csv/brexit_generated.csv"))
    assert table == [pages[post.id] for post in table]


def test_posts_for_followers_only_are_counted(research_data):
    reading = read_posts(research_data / "formats/mastodon-outbox/outbox.json")
    assert len(list(reading)) == 3
    assert reading.left_out == {"not_public": 1, "not_posts": 1}


@pytest.mark.parametrize(
    ("name", "count", "with_text", "language"),
    [
        ("kwtweet/KWTweets.zip", 7736, 0, "en"),
        ("liaad/kdd.zip", 755, 755, "en"),
        ("liaad/110-PT-BN-KP.zip", 110, 110, "pt"),
        ("kwtweet/gold.jsonl", 457, 457, None),
        ("marujo/gold.jsonl", 1324, 1324, None),
    ],
)
def test_gold_sets(research_data, name, count, with_text, language):
    gold = read_gold(research_data / name)
    assert (len(gold.records), gold.language, gold.rejected) == (count, language, [])
    assert sum(bool(record.post.text) for record in gold.records) == with_text
    keywords = [keyword for record in gold.records for keyword in record.keywords]
    assert not any(mark in keyword for keyword in keywords for mark in "\r\n\t")


def test_answers_labels_and_predictions(research_data):
    assert len(list(read_answers(research_data / "mturk/annotations.jsonl"))) == 6900
    labels = list(read_labels(research_data / "crisislex/sandy.csv"))
    assert (labels[0].post.id, labels[0].is_relevant) == ("262596552399396864", False)
    assert len(labels) == 10_008
    ranked = read_predictions(research_data / "peer-outputs/mturk.pke_TfIdf.jsonl")
    assert ranked.records[0].keywords[:2] == ["uhm", "gon na talk"]
