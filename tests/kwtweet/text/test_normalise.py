import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kwtweet.text.normalise import distinct_keywords, keyword_key, normalise
from tests.kwtweet.text.cases import DIFFERENT, SAME

FORMS = {
    "  Texas \t Shooting ": "texas shooting",
    "#HurricaneIrma": "hurricaneirma",
    "@NASA #Mars": "nasa mars",
    "AT&amp;T": "at&t",
    "cut&copy": "cut&copy",
    "Kenya’s “vote” — annulled!": 'kenya\'s "vote" - annulled',
    "ＴＯＫＹＯ": "tokyo",
    "Straße": "strasse",
    "cafe\u0301": "café",
    "C++": "c++",
    "C#": "c#",
    "(C#),": "c#",
    "U.S.": "u.s",
    "$AAPL": "$aapl",
    "❤️": "❤",
    "‼️": "‼",
    "#️⃣": "#⃣",
    "👩‍🚀": "👩‍🚀",
    "\u200fسلام\u200f": "سلام",
    "「東京」": "東京",
    "# # !": "",
    "...": "",
}


@pytest.mark.parametrize(("typed", "form"), FORMS.items())
def test_normal_forms(typed, form):
    assert normalise(typed) == form


PIECES = [*FORMS, "&", "amp;", "#35;", *" _ǰİIışـي#\u0307\u200c"]


@settings(max_examples=500)
@given(
    st.text() | st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["", "tr", "fa"])
)
def test_normalising_twice_changes_nothing(keyword, language):
    for function in (normalise, keyword_key):
        assert function(function(keyword, language), language) == function(keyword, language)


@pytest.mark.parametrize(("language", "spellings"), SAME)
def test_spellings_of_one_keyword(language, spellings):
    assert len({keyword_key(spelling, language) for spelling in spellings}) == 1


@pytest.mark.parametrize(("language", "one", "other"), DIFFERENT)
def test_different_words_stay_apart(language, one, other):
    assert keyword_key(one, language) != keyword_key(other, language)


def test_distinct_keywords_keep_their_order_and_first_spelling():
    found = distinct_keywords(["Toy Story", "!", "Texas", "#toystory"])
    assert found == {"toystory": "Toy Story", "texas": "Texas"}
