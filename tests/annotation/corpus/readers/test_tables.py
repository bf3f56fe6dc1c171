"""Tables as people save them."""

import gzip
from datetime import UTC, datetime

import pytest

from annotation.corpus.readers import ReadOptions, read_labels
from annotation.corpus.readers.records import PostRecord
from kwtweet.errors import InputError
from tests.annotation.corpus.readers.files import ID, OTHER_ID, posts, read, workbook, zipped

WHEN = datetime(2018, 8, 21, 23, 12, tzinfo=UTC)
CLEAN = (
    f'id,text,author,created_at\n{ID},"Café, “open”",ann,2018-08-21T23:12:00Z\n{OTHER_ID},NA,,\n'
)
EXPECTED = [
    PostRecord(ID, "Café, “open”", "ann", created_at=WHEN, network="x"),
    PostRecord(OTHER_ID, "NA", network="x"),
]
ROWS = [
    ["ID", "Text", "Author", "Created at"],
    [ID, "Café, “open”", "ann", WHEN.replace(tzinfo=None)],
    [OTHER_ID, "NA"],
]


def separated_by(separator):
    return CLEAN.replace(",", separator).replace(f"é{separator}", "é,")


SAVED = {
    "semicolons": separated_by(";"),
    "tabs": separated_by("\t"),
    "pipes": separated_by("|"),
    "spaces": separated_by(", "),
    "sep line": "sep=;\n" + separated_by(";"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "cp1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "cr cr lf": CLEAN.replace("\n", "\r\r\n"),
    "title": "Tweets\n\nAuthor,Ann\n,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n  \n"),
    "header words": CLEAN.replace("id,text,author,created_at", "Tweet ID ,Full Text,Username,Date"),
    "quoted ids": CLEAN.replace(ID, f"'{ID}'").replace(OTHER_ID, f'="{OTHER_ID}"'),
    "header twice": CLEAN.replace(OTHER_ID, f"id,text,author,created_at\n{OTHER_ID}"),
    "decomposed": CLEAN.replace("é", "e\u0301"),
    "bytes literal": CLEAN.replace("Café, “open”", str("Café, “open”".encode())),
    "code fence": f"```csv\n{CLEAN}```\n",
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped({"README.txt": "Hello", "__MACOSX/._a.csv": "\0", "a.csv": CLEAN}),
    "xlsx": workbook([["Notes"], ["None"]], [["Posts of August"], [], *ROWS]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_saved_file_reads_as_the_clean_one(way):
    assert posts(SAVED[way]) == posts(SAVED[way], "download") == EXPECTED


@pytest.mark.parametrize(
    "spelling",
    [
        *("2018-08-21 23:12", "2018-08-22T04:42:00+05:30", "2018/08/21 23:12", "21.08.2018 23:12"),
        *("8/21/18 11:12 PM", "21/08/2018 23:12:00", "21 Aug 2018 23:12", "1534893120"),
        *("Tue Aug 21 16:12:00 PDT 2018", "1534893120000", "43333.96666667"),
        *("2018-08-22 00:12:00 BST", "Aug 21, 2018 · 11:12 PM UTC", "2018-08-22 01:12 GMT+2"),
    ],
)
def test_dates(spelling):
    assert posts(f'text,date\nFerry,"{spelling}"')[0].created_at == WHEN


def test_a_date_is_read_as_the_rest_of_its_column():
    table = "text,date\na,1/2/2024\nb,{}"
    assert posts(table.format("13/2/2024"))[0].created_at.month == 2
    assert posts(table.format("2/13/2024"))[0].created_at.month == 1
    with pytest.raises(InputError, match=r"line 2: '1/2/2024'.*--date-order"):
        posts(table.format("3/4/2024"))
    assert posts(table.format("3/4/2024"), date_order="day-first")[0].created_at.month == 2


def test_local_times_take_the_stated_zone():
    table = "text,date,time\na,2018-08-22,04:42:00 IST\nb,2018-08-22,04:42"
    assert "--timezone" in read(table)[1][0][1]
    assert [post.created_at for post in posts(table, timezone="Asia/Kolkata")] == [WHEN, WHEN]


@pytest.mark.parametrize(
    "zone", ["-0700", "-700", "-7", "Pacific Daylight Time", "America/Phoenix"]
)
def test_a_zone_in_its_own_column(zone):
    assert posts(f"text,date,time,timezone\na,2018-08-21,16:12:00,{zone}")[0].created_at == WHEN


def test_follower_counts():
    table = "text;followers\n" + "\n".join(
        f"a;{n}" for n in ("12000", "12,000", "12.000", "1.2e4", "12K", "n/a")
    )
    assert [post.followers for post in posts(table)] == [12000] * 5 + [None]


def test_entities_are_decoded_once():
    assert posts("text\n&amp;amp; &lt;3 cut&copy")[0].text == "&amp; <3 cut&copy"


def test_bad_rows_cost_only_themselves():
    table = 'id,text\n1,"two\nlines"\n2,"never closed\n3,fine\n4,a,b\n,no id\n6,\n7,"fine, too"\n'
    records, rejected = read(table)
    assert [post.id for post in records] == ["1", "3", "7"]
    assert [(line, reason[:14]) for line, reason in rejected] == [
        (4, "A quote is not"), (6, "It has 3 cells"), (7, "The id is empt"), (8, "The text is em")
    ]  # fmt: skip


def test_one_bad_byte_does_not_change_how_the_rest_reads():
    records, rejected = read("id,text\n1,Café\n".encode() + b"2,Caf\xe9\n3,\xf0\x9f\x9a\xa2\n")
    assert [post.text for post in records] == ["Café", "🚢"]
    assert rejected == [(3, "The text is in another encoding. Name it with --encoding.")]


def test_another_encoding_is_asked_for_and_then_read():
    table = "id,text\n1,Паром уходит в полдень\n".encode("cp1251")
    with pytest.raises(InputError, match="--encoding"):
        posts(table)
    assert posts(table, encoding="cp1251")[0].text == "Паром уходит в полдень"


def test_unquoted_tabs_keep_their_quotes():
    assert posts('id\ttext\n1\t"Yes" she said\n', "a.tsv")[0].text == '"Yes" she said'


@pytest.mark.parametrize(
    "content",
    [
        "id,text\n1.02806E+18,a",
        "id;text\n1,02806E+18;a",
        "id,text\n1028060000000000128.0,a",
        "id,text\n1028060000012340000,a\n1028060000056780000,b\n1028060000091230000,c",
        '{"id": 1.028060000000000123e18, "text": "a"}',
        workbook([["id", "text"], [int(ID), "a"]]),
    ],
    ids=range(6),
)
def test_a_ruined_id_is_never_taken(content):
    with pytest.raises(InputError, match=r"lost digits.*formatted as Text"):
        posts(content)


def test_ids_that_only_look_ruined_are_kept():
    assert len(posts(f"id,text\n1028060000012340000,a\n{ID},b\n12e45,c")) == 3
    assert posts(workbook([["id", "text"], [12, 34]]))[0] == PostRecord("12", "34")


def test_a_long_number_is_from_x_only_if_its_time_fits():
    table = f"id,text,date\n{ID},a,2018-08-10\n112535588044800007,b,2024-05-31"
    assert [post.network for post in posts(table)] == ["x", ""]


def test_an_id_comes_from_the_link_or_else_the_content():
    link = f"https://x.com/ann/status/{ID}?s=20"
    assert (
        posts(f"text,url\na,{link}")[0].id
        == posts(f"id,text,link\n1.02806E+18,a,{link}")[0].id
        == ID
    )
    first, second = posts("text\nFerry, late\nTram")
    assert first.id == posts("Other\nFerry, late\n", "a.txt")[1].id != second.id


def test_a_missing_column_is_named_and_can_be_chosen():
    table = f"nr,words\n{ID},Ferry"
    with pytest.raises(
        InputError, match=r"No text column among: 'nr', 'words'.*--column text=NAME"
    ):
        posts(table)
    expected = [PostRecord(ID, "Ferry", network="x")]
    assert posts(table, columns={"id": "NR", "text": "words"}) == expected
    assert posts(f"Ferry,{ID}", columns={"id": "2", "text": "1"}, no_header=True) == expected
    with pytest.raises(InputError, match="Unknown column 'word'"):
        posts(table, columns={"text": "word"})


def test_ids_beside_an_unknown_column_are_taken_only_when_asked():
    with pytest.raises(InputError, match="ids alone"):
        posts(f"id,words\n{ID},Ferry")
    assert posts(f"id,words\n{ID},Ferry", columns={"text": ""})[0].text == ""


def test_plain_text_is_not_mistaken_for_anything_else():
    lines = ["[1/2] Nice, post", "1984, what a year", '"Yes", she said', "text", "2024"]
    assert [post.text for post in posts("\n".join(lines), "posts.txt")] == lines


def test_lists_of_ids_and_links():
    records, rejected = read(f"20\n{ID}\n\nhttps://social.example/@ann/109\nsoon", "ids.txt")
    assert [(post.id, post.network) for post in records] == [
        ("20", "x"), (ID, "x"), ("109", "mastodon:social.example")
    ]  # fmt: skip
    assert rejected[0][0] == 5
    assert posts(f"tweet_id\n{ID}") == [PostRecord(ID, network="x")]
    assert posts(f"{ID}\tFerry is late", "a.txt")[0].text == "Ferry is late"


def test_labels_as_people_spell_them():
    labels = ["1", "No", "TRUE", "off-topic", "Not relevant", "maybe"]
    table = "text,label,weight\n" + "\n".join(f"a,{label},2.5" for label in labels)
    records, rejected = read(table, reader=read_labels)
    assert [record.is_relevant for record in records] == [True, False, True, False, False]
    assert (records[0].weight, rejected[0][0]) == (2.5, 7)


@pytest.mark.parametrize(
    "options",
    [{"encoding": "rot13"}, {"timezone": "../x"}, {"date_order": "x"}, {"columns": {"x": "y"}}],
)
def test_a_wrong_option_is_named(options):
    with pytest.raises(InputError, match="Unknown"):
        ReadOptions(**options)
