"""JSON in its many wrappings, and the networks' long, reposted and private posts."""

import json

import pytest

from annotation.corpus.readers import read_posts
from tests.annotation.corpus.readers.files import ID, posts, read, source, zipped

ROWS = [{"id": int(ID), "text": "Ferry"}, {"id": "b", "text": "Tram"}]
LINES = "\n".join(map(json.dumps, ROWS))
LONG = "The whole of a long post & more"
ESCAPED = LONG.replace("&", "&amp;")


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.encode("utf-16"),
        "// posts\n" + LINES.replace("\n", ",\r\r  \r"),
        LINES.replace("\n", ""),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=1),
        json.dumps({"count": 2, "posts": ROWS}, indent=1),
        "".join(json.dumps(row, indent=1) for row in ROWS),
        f"```json\n{LINES}\n```",
        json.dumps({"id": {"0": ID, "1": "b"}, "text": {"0": "Ferry", "1": "Tram"}}),
    ],
    ids=range(10),
)
def test_wrappings(content):
    assert [(post.id, post.text) for post in posts(content, "export")] == [
        (ID, "Ferry"),
        ("b", "Tram"),
    ]


def test_a_bad_line_is_placed_and_the_rest_kept():
    content = (
        '{"id": "1", "te\n' + LINES + '\n[3]\n{"id": "4", "words": "x"}\n{"id": "5", "text": ["x"]}'
    )
    records, rejected = read(content, "a.jsonl")
    assert len(records) == 2
    assert [line for line, _ in rejected] == [1, 4, 5, 6]


def test_a_large_array_keeps_its_lines_and_survives_a_cut():
    rows = [{"id": str(number), "text": "Ferry " * 50} for number in range(10_000)]
    rows[9000]["text"] = ""
    records, rejected = read(json.dumps(rows, indent=1)[:-30], "a.json")
    assert [post.id for post in records] == [str(n) for n in range(9999) if n != 9000]
    assert [line for line, _ in rejected] == [2 + 4 * 9000, 4 * 10_000]


def test_what_strict_parsers_refuse_is_read():
    (post,) = posts('{"id": "1", "text": "a\\u0000 \\ud83d", "followers": NaN}', "a.jsonl")
    assert (post.text, post.followers) == ("a \ufffd", None)


def v1(**fields):
    return {"id_str": "1", "text": "The whole…", "user": {"screen_name": "ann"}} | fields


def web(**fields):
    user = {"user_results": {"result": {"legacy": {"screen_name": "ann"}}}}
    return {"rest_id": "1", "legacy": {"full_text": "The whole…"}, "core": user} | fields


def snscrape(**fields):
    return {"id": 1, "rawContent": ESCAPED, "user": {"username": "ann"}} | fields


NOTE = {"note_tweet_results": {"result": {"text": ESCAPED}}}
V2 = {"id": "1", "text": "The whole…", "author_id": "7"}
USERS = {"users": [{"id": "7", "username": "ann"}]}


@pytest.mark.parametrize(
    "value",
    [
        v1(extended_tweet={"full_text": ESCAPED}),
        v1(full_text=ESCAPED),
        {"data": [V2 | {"note_tweet": {"text": ESCAPED}}], "includes": USERS},
        {"data": V2 | {"note_post": {"text": ESCAPED}}, "includes": USERS},
        {"item_id": "1", "data": web(note_tweet=NOTE)},
        {"item_id": "1", "data": {"tweet": web(note_tweet=NOTE)}},
        snscrape(),
    ],
)
def test_long_posts_are_whole(value):
    (post,) = posts(value)
    assert (post.id, post.text, post.author, post.network) == ("1", LONG, "ann", "x")


@pytest.mark.parametrize(
    "value",
    [
        v1(retweeted_status=v1(extended_tweet={"full_text": ESCAPED})),
        {
            "data": [V2 | {"referenced_tweets": [{"type": "retweeted", "id": "2"}]}],
            "includes": USERS | {"tweets": [V2 | {"id": "2", "note_tweet": {"text": ESCAPED}}]},
        },
        web(legacy={"full_text": "…", "retweeted_status_result": {"result": web(note_tweet=NOTE)}}),
        snscrape(retweetedTweet=snscrape()),
    ],
)
def test_reposts_of_long_posts_are_whole(value):
    (post,) = posts(value)
    assert (post.text, post.is_repost) == (f"RT @ann: {LONG}", True)


def test_a_whole_x_archive():
    def script(name, wrapper, entry):
        return f"window.YTD.{name}.part0 = {json.dumps([{wrapper: entry}], indent=2)}"

    clipped = {"id_str": "1", "full_text": f"@bob {ESCAPED[:-2]}… https://t.co/a"}
    archive = {
        "data/account.js": script("account", "account", {"username": "ann"}),
        "data/tweets.js": script("tweets", "tweet", clipped),
        "data/tweets-part1.js": script("tweets", "tweet", {"id_str": "2", "full_text": "b"}),
        "data/note-tweet.js": script("note_tweet", "noteTweet", {"core": {"text": LONG}}),
        "data/direct-messages.js": script("direct_messages", "dm", {"text": "private"}),
        "assets/manifest.json": '{"text": "not a post"}',
    }
    found = {(post.text, post.author) for post in posts(zipped(archive), "a.zip")}
    assert found == {(f"@bob {LONG}", "ann"), ("b", "ann")}


def test_html_is_decoded_once_and_plain_text_never():
    html = '<p>a &amp;lt; <a href="x"><span>https://</span>b.org</a><br />c</p><p>d</p>'
    status = {"id": "1", "content": html, "account": {"acct": "ann", "url": "https://s.org/@ann"}}
    uri = "at://did:plc:a/app.bsky.feed.post/1"
    first, second = posts([status, {"uri": uri, "record": {"text": "a &lt; b"}}])
    assert (first.text, first.network) == ("a &lt; https://b.org\nc\n\nd", "mastodon:s.org")
    assert second.text == "a &lt; b"


def test_no_text_that_is_not_public_is_read():
    status = {"id": "2", "content": "secret", "account": {"acct": "ann"}}
    values = [
        v1(text="secret", user={"screen_name": "ann", "protected": True}),
        status | {"visibility": "private"},
        status | {"visibility": "direct"},
        {"delete": {"status": {"id_str": "3"}}},
    ]
    reading = read_posts(source(values))
    assert [(post.id, post.text, post.author) for post in reading] == [("1", "", "")]
    assert reading.left_out == {"not_public": 3, "not_posts": 1}
