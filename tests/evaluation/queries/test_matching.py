import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.queries.search.export import Filters, export, export_all
from evaluation.queries.search.index import Index
from evaluation.queries.search.terms import parse_query, parse_terms
from kwtweet.errors import InputError


@pytest.mark.parametrize(
    ("query", "text", "matches"),
    [
        ("flood", "FLOOD!", True),
        ("flood", "flooding", False),
        ("flood", "#Flood", True),
        ("flood", "#yycflood", False),
        ("flood", "https://example.org/flood", False),
        ("#flood", "flood", False),
        ("#flood", "(#Flood)", True),
        ("#flood", "#flooding", False),
        ("@city", "thanks @City.", True),
        ("@city", "the city", False),
        ("$aapl", "buy $AAPL", True),
        ("cola", "I like coca-cola", True),
        ("covid-19", "COVID 19", True),
        ("power outage", "#Power outage", True),
        ("power outage", "outage of power", False),
        ("couldn't breathe", "I couldn’t breathe", True),
        ("amp", "salt &amp; pepper", False),
        ("café", "cafe\u0301", True),
        ("地震", "大きな地震がありました", True),
        ("地震", "地の震え", False),
        ("❤️", "love❤it", True),
        ("فيضان", "حدث فيضان، اليوم", True),
        ("flood, -sale", "flood sale", False),
        ("-big sale, flood", "big flood sale", True),
    ],
)
def test_terms_match_whole_tokens(query, text, matches):
    assert Index([text]).matches(parse_query(query)).tolist() == [matches]


WORDS = st.lists(st.sampled_from(["a", "b", "ab", "#a", "b,", "A-b"]), max_size=5).map(" ".join)


@given(st.lists(WORDS, max_size=8), st.sampled_from(["a", "ab", "a b", "b a b", "a a", "#a"]))
def test_the_index_agrees_with_a_regular_expression(texts, term):
    pattern = re.compile(r"(?<!\w)" + term.replace(" ", r"\W+") + r"(?!\w)", re.IGNORECASE)
    expected = [number for number, text in enumerate(texts) if pattern.search(text)]
    assert Index(texts).posts_with(term).tolist() == expected


def test_terms_are_read_as_people_type_them():
    typed = ' Flood;“Power  Outage”,\r\n#YYC,, flood, –"big sale", (rain OR covid-19), covid 19'
    assert parse_terms(typed) == ["flood", "power outage", "#yyc", "-big sale", "rain", "covid-19"]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "at least one term"),
        ("-sale", "at least one term"),
        ("flood, ???", "punctuation and links"),
        ("flood -sale", "Put commas between terms"),
        ('a" OR from:me "b', "not one term"),
        ("flood, -flood", "both a term and an exclusion"),
        ("x" * 101, "over 100 characters"),
        ("a," * 501, "The most is 500"),
    ],
)
def test_unusable_terms_are_refused(typed, message):
    with pytest.raises(InputError, match=message):
        parse_query(typed)


@given(st.text(max_size=12))
def test_any_text_is_refused_or_gives_terms_that_read_back_and_export(typed):
    try:
        terms = parse_query(typed)
    except InputError:
        return
    assert parse_query(terms) == terms
    assert export_all(terms)["x"].queries[0].count('"') % 2 == 0


def test_each_network_gets_its_own_syntax():
    terms = parse_query("flood, power outage, #yyc, covid-19, or, -big sale")
    exports = export_all(terms, Filters("English", no_reposts=True))
    assert exports["x"].queries == [
        '(flood OR "power outage" OR #yyc OR "covid-19" OR "or") -"big sale" lang:en -is:retweet'
    ]
    assert exports["bluesky"].queries[1] == '"power outage" -"big sale" lang:en'
    assert len(exports["bluesky"].queries) == 5
    assert exports["mastodon"].queries == ["#flood #yyc #or"]
    narrowed, lost, language = exports["mastodon"].notes
    assert narrowed.endswith("“flood”, “or”.")
    assert lost.endswith("“power outage”, “covid-19”, “-big sale”.")
    assert "language" in language


@pytest.mark.parametrize(("target", "limit", "count"), [("x", 512, 4), ("x-stream", 1024, 2)])
def test_long_queries_are_split_and_each_part_keeps_the_filters(target, limit, count):
    terms = [f"keyword{number:03}" for number in range(120)]
    queries = export([*terms, "-sale"], target, Filters("en")).queries
    assert len(queries) == count
    assert all(len(query) <= limit and query.endswith(") -sale lang:en") for query in queries)
    assert re.findall(r"keyword\d+", " ".join(queries)) == terms


def test_exclusions_that_leave_no_room_are_reported():
    result = export(["flood", *(f"-word{number}" for number in range(90))], "x")
    assert result.queries == []
    assert "“flood”" in result.notes[0]


def test_mastodon_takes_four_hashtags_a_request():
    assert export(parse_query("a1,b,c,d,e"), "mastodon").queries == ["#a1 #b #c #d", "#e"]
