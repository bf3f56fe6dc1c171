"""Limits, and the rule that no bytes make a reader raise anything but its own error."""

import gzip
import json
from contextlib import suppress

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.corpus import readers
from annotation.corpus.readers import limits
from kwtweet.errors import InputError
from tests.annotation.corpus.readers.files import ID, posts, read, source, zipped

TABLE = f'id,text,date,followers,keywords,annotator,label\n{ID},"é, b",1/13/2024,5,a;b,ann,1\n'
SEEDS = [
    TABLE.encode(),
    TABLE.encode("utf-16"),
    gzip.compress(TABLE.encode(), mtime=0),
    zipped({"a.csv": TABLE}),
    zipped({"keys/1.key": "a", "docsutf8/1.txt": "b", "lan.txt": "en"}),
    zipped({"data/tweets.js": 'window.YTD.tweets.part0 = [{"tweet": {"id_str": "1"}}]'}),
    b"Ferry\tB\nstrike\tI\nends\tO\n\nTram\tB\n",
    b"id,text,keywords\n1,a b,\"[('a', np.float64(0.5)), {'b': 1}]\"\n",
    b'HITId,WorkerId,Input.text,Answer.taskAnswers\n1,w,a b,"[{""kw"":""a""}]"\n',
    b'[{"id": 1, "text": "a", "keywords": [[0, 1, "K"]], "annotator": 1, "created_at": 1e9}]',
]
KEYS = [
    "id", "id_str", "text", "full_text", "user", "screen_name", "data", "includes", "users",
    "tweets", "author_id", "author", "uri", "referenced_tweets", "type", "record", "content",
    "account", "acct", "actor", "object", "to", "rest_id", "legacy", "did", "kind", "commit",
    "annotations", "result", "value", "keywords", "label", "annotator", "created_at", "date",
    "time", "timezone", "url", "followers", "post", "reblog", "tags", "retweeted_status",
    "Comments", "kwtweet_format", "network", "weight", "start", "end", "answer", "spans", "tokens",
    "start_offset", "from_name", "keyword1", "Input.text", "Answer.a", "retweeted_user",
]  # fmt: skip
SCALARS = st.sampled_from(
    [
        None,
        True,
        0,
        -1,
        1,
        2**70,
        1e400,
        0.5,
        "",
        "a",
        "\0",
        "\ud800",
        ID,
        "Create",
        "12:99",
        "1/2/3",
    ]
) | st.text(max_size=8)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
)
NAMES = st.sampled_from(["a.csv", "a.jsonl", "a.txt", "a.xlsx"])


def read_every_way(content, name):
    """Whatever comes out must also be fit to store and to show."""
    for reader in (
        readers.read_posts,
        readers.read_answers,
        readers.read_labels,
        readers.read_gold,
    ):
        try:
            found = reader(source(content, name))
            shown = [getattr(found, "records", None) or list(found), found.rejected]
        except InputError as error:
            shown = str(error)
        assert b"\\u0000" not in orjson.dumps(shown).replace(b"\\\\", b"")


@given(st.binary(max_size=200) | st.text('a1,;"\t\n[]{}:idtex', max_size=60), NAMES)
def test_any_bytes(content, name):
    read_every_way(content, name)


@settings(max_examples=300)
@given(
    st.sampled_from(SEEDS),
    st.lists(st.tuples(st.floats(0, 1), st.binary(max_size=3)), max_size=3),
    st.booleans(),
)
def test_damaged_files(content, changes, is_cut):
    for place, replacement in changes:
        at = int(place * len(content))
        content = (
            content[:at] + replacement + content[at + max(1, len(replacement)) :] * (not is_cut)
        )
    read_every_way(content, "a.csv")


@settings(max_examples=150)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=8))
def test_any_json(value):
    usable = {"id": "1", "text": "a", "keywords": [], "annotator": "a", "label": 1}
    read_every_way(f"{json.dumps(value)}\n{json.dumps(usable | value)}", "a.jsonl")


@given(st.lists(st.text("0123456789/.:-+ ,eETZ²٣apmJan", max_size=24), min_size=3, max_size=3))
def test_any_cells(cells):
    read_every_way("text\tid\tdate\tfollowers\na\t" + "\t".join(cells), "a.tsv")


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a.txt": content}, 6)])
def test_a_bomb_is_refused_before_its_first_row(pack):
    with pytest.raises(InputError, match="Unpacked, it is larger than the limit"):
        next(iter(readers.read_posts(source(pack(b"a\n" * 32 * limits.MB)))))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(gzip.compress(gzip.compress(b"a"))), "nested deeper than 2"),
        ('{"a":' * 100_000, "nested deeper"),
        ("[" + '{"a":' * 100_000, "nested deeper"),
        (
            json.dumps({"id": "1", "text": "a" * 100_001}),
            "100,001 characters; the limit is 100,000",
        ),
        (f"id,text\n{'1' * 201},a", "limit of 200 characters"),
        (b"%PDF-1.7", "a PDF"),
        (bytes(range(256)), "not text"),
        (zipped({"a.csv": TABLE})[:-9], "damaged or cut short"),
        ("", "no rows"),
        ("id,text\n", "no rows"),
    ],
    ids=range(10),
)
def test_refusals_name_their_cause(content, message):
    with pytest.raises(InputError, match=message):
        posts(content)


def test_a_gzip_that_was_cut_keeps_what_came_before():
    table = "id,text\n" + "".join(f"{number},Ferry {number}\n" for number in range(20_000))
    records, rejected = read(gzip.compress(table.encode())[:-2000])
    assert 15_000 < len(records) < 20_000
    assert all(post.text == f"Ferry {post.id}" for post in records)
    assert [(line, "cut short" in reason) for line, reason in rejected] == [
        (len(records) + 2, True)
    ]


def test_an_archive_writes_nothing(tmp_path, monkeypatch):
    (tmp_path / "inside").mkdir()
    monkeypatch.chdir(tmp_path / "inside")
    with suppress(InputError):
        posts(zipped({"../out.csv": TABLE, f"{tmp_path}/absolute.csv": TABLE}))
    assert list(tmp_path.rglob("*")) == [tmp_path / "inside"]
