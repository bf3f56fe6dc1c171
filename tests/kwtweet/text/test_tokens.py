import pytest

from kwtweet.errors import InputError
from kwtweet.text.candidates import candidate_phrases
from kwtweet.text.languages import LANGUAGES, YAKE_LANGUAGES, language_code, stop_words
from kwtweet.text.occurrence import absent_keywords
from kwtweet.text.tokens import is_handle, is_hashtag, is_word, tokenise


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("U.S. buys $AAPL at 3.5%", "U.S. buys $AAPL at 3.5%"),
        ("RT @a_b: COVID-19 isn't over.", "RT @a_b : COVID-19 isn't over ."),
        ("(see https://t.co/a1).", "( see https://t.co/a1 ) ."),
        ("C++ and C#, AT&T", "C++ and C# , AT&T"),
        ("@ana.bsky.social, @bo@mas.to. @cy.Hello", "@ana.bsky.social , @bo@mas.to . @cy . Hello"),
        ("#1 fan of #Barça!", "# 1 fan of #Barça !"),
        ("go👩‍🚀🇵🇹1️⃣", "go 👩‍🚀 🇵🇹 1️⃣"),
        ("東京へ行く", "東京 へ 行く"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
    ],
)
def test_tokens(text, tokens):
    assert tokenise(text) == tokens.split()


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


def test_a_keyword_is_present_only_as_whole_tokens():
    text = "Kenya's #Supreme Court &amp; the U.S. vote"
    keywords = ["kenya", "supreme court", "U.S.", "preme", "court vote"]
    assert absent_keywords(keywords, text) == ["preme", "court vote"]
    assert absent_keywords(["图书馆", "馆图", "Wi-Fi"], "图书馆新增Wi-Fi") == ["馆图"]


def test_stop_lists_are_readable():
    assert {code for code in LANGUAGES if stop_words(code)} >= {*YAKE_LANGUAGES, "th", "ko", "he"}


def test_languages_as_people_spell_them():
    assert {language_code(name) for name in ["pt", "PT_br", "Portuguese\r\n"]} == {"pt"}
    with pytest.raises(InputError, match=r"Unknown language 'klingon'.*en, es"):
        language_code("klingon")
