import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kwtweet.text.normalise import distinct, normalise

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


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from([*FORMS, "&amp;", "#35;", " ", "ǰ", "İ"])).map("".join))
def test_normalising_twice_changes_nothing(keyword):
    assert normalise(normalise(keyword)) == normalise(keyword)


def test_distinct_keeps_order_and_the_first_spelling():
    assert distinct(["Irma", "!", "Texas", "#irma"]) == {"irma": "Irma", "texas": "Texas"}
