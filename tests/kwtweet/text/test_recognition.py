import socket

import pytest

from annotation.corpus.readers import read_gold
from kwtweet.errors import KWTweetError
from kwtweet.text import recognition
from kwtweet.text.package_data import package_file
from kwtweet.text.recognition import describe, language_of_set, recognise
from tests.kwtweet.text.translations import LOCALES, translated_sentences

ENGLISH = "The ferry to the island is cancelled because of the storm"
PERSIAN = "امروز در تهران باران شدیدی بارید و خیابان‌ها بسته شد"
SHORT = ["ok", "😀", "", "https://t.co/a1 @bo", "Irma", "\ud800"]


@pytest.mark.parametrize("locale", LOCALES)
def test_a_language_is_recognised_alone_and_in_an_english_set(locale):
    texts, code = translated_sentences(locale), locale[:2]
    assert recognise(texts).shares[code] > 0.95
    assert recognise(texts, usual="en").shares[code] > 0.8


def test_close_languages_are_told_apart_as_sets():
    assert [recognise(translated_sentences(code)).main for code in ("ms", "id", "nb", "da")] == [
        *("ms", "id", "no", "da")
    ]


@pytest.mark.parametrize(("name", "code"), [("marujo", "en"), ("keps", "id"), ("persian", "fa")])
def test_slang_and_short_posts_stay_in_their_sets_language(research_data, name, code):
    texts = [record.post.text for record in read_gold(research_data / name / "gold.jsonl").records]
    assert recognise(texts).shares[code] > 0.995
    assert language_of_set(texts[:200]) == code


def test_the_posts_of_a_mixed_set_are_told_apart(research_data):
    texts, codes = [], []
    for name, code in [("mturk", "en"), ("keps", "id"), ("persian", "fa")]:
        records = read_gold(research_data / name / "gold.jsonl").records[:300]
        texts += [record.post.text for record in records]
        codes += [code] * len(records)
    assert sum(map(str.__eq__, recognise(texts).of_posts, codes)) > 0.98 * len(codes)


def test_a_post_that_gives_no_sign_takes_its_sets_language():
    found = recognise([PERSIAN, PERSIAN, ENGLISH, *SHORT])
    assert (found.main, found.of_posts) == ("fa", ["fa", "fa", "en", *["fa"] * len(SHORT)])
    assert recognise(SHORT).main == recognise([]).main == "en"


def test_a_named_language_holds_for_every_post():
    assert recognise([PERSIAN, ENGLISH], "Turkish").of_posts == ["tr", "tr"]


def test_a_networks_tag_stands_unless_the_text_is_plainly_in_another_language():
    found = recognise(["ok", PERSIAN, "ok", "ok"], usual="es", declared=["in", "en", "und", "qme"])
    assert found.of_posts == ["id", "fa", "es", "es"]


def test_nothing_is_downloaded(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    recognition._identifier.cache_clear()
    assert recognise([PERSIAN]).main == "fa"


def test_shares_in_words():
    assert describe({"fa": 1.0}) == "Persian"
    assert describe({"fa": 0.999, "en": 0.001}) == "Persian (over 99%) and English (under 1%)"
    assert describe({"fa": 0.8, "en": 0.19, "tr": 0.005, "und": 0.005}) == (
        "Persian (80%), English (19%) and others (1%)"
    )


def test_a_missing_word_list_is_an_error():
    with pytest.raises(KWTweetError, match=r"small_xx.* is missing"):
        package_file("wordfreq", "data/small_xx.msgpack.gz")
