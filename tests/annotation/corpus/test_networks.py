"""What each network does that the others do not."""

import json
from datetime import UTC, date, datetime, timedelta

import pytest

from annotation.corpus.collectors import connected
from annotation.corpus.readers import Source, read_posts
from annotation.corpus.readers.x import with_x_languages
from tests.annotation.corpus.networks import DID, NEWEST, Item, in_seconds

URI = f"at://{DID}/app.bsky.feed.post/3k"


def read(*values):
    return list(read_posts(Source.of_bytes("posts.json", json.dumps(values).encode())))


def test_the_full_archive_is_asked_once_a_second(collect, networks, naps):
    assert collect("x", "query", "ferry", since=date(2024, 5, 1)).found == 250
    assert len(networks.requests) == 3
    assert 1 < sum(naps) <= 2


def test_the_limit_on_a_second_is_not_taken_for_the_quarter_hours(collect, networks, naps):
    limits = {"x-rate-limit-remaining": "298", "x-rate-limit-reset": in_seconds(900)}
    networks.faults = [(429, {}, limits)]
    assert collect("x", "query", "ferry", maximum=10).found == 10
    assert naps == [1]


def test_a_last_day_alone_searches_from_the_beginning(collect, networks):
    networks.items.append(Item("The first ferry", datetime(2009, 1, 1, tzinfo=UTC)))
    assert collect("x", "query", "ferry", until=date(2024, 5, 31)).found == 251


def test_long_posts_and_reposts_arrive_whole_from_x(collect, networks):
    original = networks.items[1]
    original.text = "The ferry is late again. " * 20 + "Sorry"
    networks.items[0].repost_of = original
    repost, long = collect("x", "account", "harbour", maximum=2).posts.order_by("pk")
    assert (long.text, repost.text) == (original.text, f"RT @harbour: {original.text}")
    assert repost.is_repost


def test_x_is_asked_in_its_own_language_codes():
    assert with_x_languages('banjir lang:id "lang:id"') == 'banjir lang:in "lang:id"'
    assert with_x_languages("(a lang:zh) -lang:he") == "(a (lang:zh-CN OR lang:zh-TW)) -lang:iw"
    assert with_x_languages("a -lang:zh") == "a (-lang:zh-CN -lang:zh-TW)"
    assert with_x_languages("a lang:zh-TW slang:id") == "a lang:zh-TW slang:id"


def test_bluesky_authors_who_asked_not_to_be_shown_are_left_out(collect, networks):
    hidden = networks.items[3]
    hidden.author_labels = ["!no-unauthenticated"]
    collection = collect("bluesky", "query", "ferry")
    assert (collection.found, collection.left_out) == (249, 1)
    assert sum(path.endswith("getProfiles") for path, _ in networks.requests) == 1
    with connected("bluesky") as bluesky:
        assert bluesky.look_up([hidden.uri]) == {hidden.uri: "protected"}


def test_a_bluesky_repost_is_dated_by_the_reposting(collect, networks):
    networks.items[0].repost_of = Item("Old news", NEWEST - timedelta(days=400))
    collection = collect("bluesky", "account", "harbour.example.org", since=NEWEST.date())
    assert collection.posts.get(is_repost=True).created_at == NEWEST


@pytest.mark.parametrize(
    ("claimed", "year"),
    [
        ("0000-10-14T15:06:10.730Z", 2025),
        ("1970-01-01T00:00:00Z", 2025),
        ("2099-01-01T00:00:00Z", 2025),
        ("2011-03-01T10:00:00.123456789Z", 2011),
    ],
)
def test_an_impossible_date_on_bluesky_gives_way_to_the_servers(claimed, year):
    record = {"text": "Ferry", "createdAt": claimed}
    commit = {"collection": "app.bsky.feed.post", "rkey": "3k", "record": record}
    posts = read(
        {"uri": URI, "record": record, "indexedAt": "2025-01-20T15:47:09Z"},
        {"did": DID, "kind": "commit", "time_us": 1_737_388_029_000_000, "commit": commit},
    )
    assert [post.created_at.year for post in posts] == [year, year]


def test_links_on_bluesky_are_written_out():
    text = "Grève 🚢 port.example/horai... et www.mer.ex..., ou votez ici."
    links = {
        "port.example/horai...": "https://port.example/horaires/été",
        "www.mer.ex...": "https://www.mer.example/",
        "votez ici.": "https://poll.example/1",
    }
    facets = [
        {
            "index": {"byteStart": at, "byteEnd": at + len(shown.encode())},
            "features": [{"$type": "app.bsky.richtext.facet#link", "uri": uri}],
        }
        for shown, uri in links.items()
        for at in [text.encode().index(shown.encode())]
    ]
    (post,) = read({"uri": URI, "record": {"text": text, "facets": facets}})
    assert post.text == (
        "Grève 🚢 https://port.example/horaires/été et https://www.mer.example/, ou votez ici."
    )


def test_a_backdated_post_does_not_end_a_mastodon_collection(collect, networks):
    networks.items[39].claimed_at = datetime(2019, 1, 1, tzinfo=UTC)
    collection = collect("mastodon", "hashtag", "harbour", since=date(2024, 5, 28))
    assert collection.found == 3 * 24 + 13 - 1
    assert len(networks.requests) == 3


def test_mastodon_keeps_content_warnings_and_drops_the_line_about_a_quote():
    link = '<a href="https://m.example/@b/1"><span class="invisible">https://</span>m.example</a>'
    status = {"id": "1", "account": {"acct": "ann"}}
    note = {"id": "https://m.example/users/ann/statuses/4", "to": "Public", "summary": "A &amp; B"}
    posts = read(
        status | {"content": "<p>Until Friday</p>", "spoiler_text": "Strike <3"},
        status | {"content": f'<p class="quote-inline">RE: {link}</p><p>See {link}</p>'},
        status | {"content": f'<p>True<span class="quote-inline"><br>RE: {link}</span></p>'},
        {"type": "Create", "actor": "ann", "object": note | {"content": "<p>C</p>"}},
    )
    assert [post.text for post in posts] == [
        "Strike <3\n\nUntil Friday",
        "See https://m.example",
        "True",
        "A & B\n\nC",
    ]


@pytest.mark.parametrize(("version", "requests"), [((4, 5), 3), ((4, 2), 21)])
def test_mastodon_is_asked_for_many_posts_at_once(networks, version, requests):
    networks.mastodon_version = version
    gone, limited, *others = items = networks.items[:20]
    gone.state, limited.is_limited = "deleted", True
    with connected("mastodon") as mastodon:
        answers = mastodon.look_up([item.id for item in items])
    assert answers.pop(gone.id) == "unavailable"
    assert [post.text for post in answers.values()] == [item.text for item in [limited, *others]]
    assert len(networks.requests) == requests
