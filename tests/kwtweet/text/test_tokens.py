import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kwtweet.errors import InputError
from kwtweet.text.candidates import candidate_phrases, words_that_spell
from kwtweet.text.languages import LANGUAGES, YAKE_LANGUAGES, language_code, stop_words
from kwtweet.text.normalise import keyword_key
from kwtweet.text.occurrence import absent_keywords
from kwtweet.text.recognition import recognise
from kwtweet.text.tokens import (
    is_handle,
    is_hashtag,
    is_link,
    is_word,
    split_words,
    tokenise,
    without_links,
    without_phone_numbers,
)
from tests.kwtweet.text.cases import WORDS


@pytest.mark.parametrize(("text", "words"), WORDS.items())
def test_words(text, words):
    tokens = split_words(text)
    found = [
        f"<{each}>" if is_link(each) else each for each in tokens if is_link(each) or is_word(each)
    ]
    assert found == words.split()
    assert "".join(tokens) == text.replace(" ", "")


@given(st.lists(st.sampled_from([*'"(@#.,:;!?)_', "ab", "C", "9", "com", "www"])).map("".join))
def test_the_quick_pattern_agrees_with_the_full_one(piece):
    assert tokenise(piece) == tokenise(f" {piece}")


@pytest.mark.parametrize("unit", ["a.", "a-", "1 ", "#", "@a", "北", "a@", "http://a.", "I"])
def test_long_repetitive_text_costs_no_more_than_its_length(unit):
    text, start = unit * 10_000, time.process_time()
    tokenise(without_links(without_phone_numbers(text)))
    keyword_key(text, "tr")
    recognise([text])
    assert time.process_time() - start < 3


def test_kinds_of_token():
    tokens = tokenise("RT @bo: #Mars 😀 U.S. www.example.org 1️⃣ # @")
    assert list(filter(is_word, tokens)) == ["@bo", "#Mars", "U.S."]
    assert list(filter(is_hashtag, tokens)) == ["#Mars"]
    assert list(filter(is_handle, tokens)) == ["@bo"]


def test_candidates_stop_at_punctuation_and_have_no_stop_word_at_an_end():
    assert candidate_phrases("RT Victims of #Texas, and the storm https://t.co/x") == [
        "victims",
        "victims of texas",
        "texas",
        "storm",
    ]


def test_the_words_that_spell_a_key():
    text = "Toy, story and toy #Story_2 or #toystory"
    assert words_that_spell("toystory2", text) == ["toy", "story_2"]
    assert words_that_spell("toystory", text) == ["toystory"]
    assert words_that_spell("oystory", text) == []


def test_a_keyword_is_present_only_as_whole_tokens():
    text = "Kenya's #Supreme Court &amp; the U.S. vote"
    keywords = ["kenya", "supreme court", "U.S.", "preme", "court vote"]
    assert absent_keywords(keywords, text) == ["preme", "court vote"]
    assert absent_keywords(["图书馆", "馆图", "Wi-Fi"], "图书馆新增Wi-Fi") == ["馆图"]


@pytest.mark.parametrize(
    ("language", "text", "present", "absent"),
    [
        ("en", "#HurricaneHarvey", ["Hurricane Harvey", "harvey"], ["cane"]),
        ("en", "toy story, #climatechange #party", ["#ToyStory", "climate"], ["art"]),
        ("en", "I don't see goo.gl/OmzlQl", ["don't"], ["don", "OmzlQl"]),
        ("tr", "İSTANBUL'DA KIRMIZI IŞIK", ["istanbul", "kırmızı ışık"], ["işik"]),
        ("fa", "#تاريخ_معاصر کتاب\u200cها", ["تاریخ معاصر", "معاصر", "کتاب ها"], ["تار"]),
        ("th", "รัฐบาลประกาศภาวะฉุกเฉิน", ["ภาวะฉุกเฉิน"], ["น้ำท่วม"]),
    ],
)
def test_a_keyword_is_present_in_any_spelling_that_matches_it(language, text, present, absent):
    assert absent_keywords(present + absent, text, language) == absent


def test_stop_lists_are_readable():
    assert {code for code in LANGUAGES if stop_words(code)} >= {*YAKE_LANGUAGES, "th", "ko", "he"}


def test_languages_as_people_spell_them():
    assert {language_code(name) for name in ["pt", "PT_br", "Portuguese\r\n"]} == {"pt"}
    with pytest.raises(InputError, match=r"Unknown language 'klingon'.*en, es"):
        language_code("klingon")
