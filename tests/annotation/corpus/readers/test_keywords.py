"""Gold, predictions and answers, in tables, .key archives and other tools' exports."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.corpus.readers import id_from_key_name, key_names, read_answers, read_gold
from tests.annotation.corpus.readers.files import ID, read, source, zipped

KEYWORDS = ["north pier", "10,000 fares"]


def gold(content, name="gold.csv"):
    found = read_gold(source(content, name))
    assert found.rejected == []
    return {record.post.id: record.keywords for record in found.records}


def answers(content, name, **options):
    records, rejected = read(content, name, read_answers, **options)
    assert rejected == []
    return [(record.post.id, record.annotator, record.keywords) for record in records]


@pytest.mark.parametrize(
    "table",
    [
        'id,keywords\n1,"north pier; 10,000 fares"',
        'id,keywords\n1,"north pier, 10,000 fares"',
        'id,keywords\n1,"north pier\n10,000 fares"',
        "id\tkeywords\n1\tnorth pier|10,000 fares",
        "id\tkeywords\n1\t['north pier', '10,000 fares']",
        'id\tkeywords\n1\t["north pier", "10,000 fares"]',
        "id;Keyword 1;Keyword 2;Keyword 3\n1;north pier;10,000 fares;",
        "id;keyword\n1;north pier\n1;10,000 fares",
        '{"id": 1, "keywords": [{"keyword": "north pier", "score": 2}, ["10,000 fares", 1.5]]}',
    ],
)
def test_ways_to_list_keywords(table):
    assert gold(table) == {"1": KEYWORDS}


def test_a_comma_is_text_where_the_column_has_another_separator():
    assert gold("id\tkeywords\n1\tParis, Texas\n2\ta; b") == {
        "1": ["Paris, Texas"],
        "2": ["a", "b"],
    }


def test_a_key_folder_reads_as_its_zip(tmp_path):
    entries = {
        "set/keys/a%2Fb.key": "north\tpier\r\n\r\n10,000 fares",
        "set/keys/1.5.key": "",
        "set/docsutf8/a%2Fb.txt": "Ferry",
        "set/lan.txt": "pt-PT\n",
        "set/votes.jsonl": '{"id": "other", "keywords": ["x"]}',
    }
    for name, content in entries.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode())
    expected = read_gold(source(zipped(entries), "set.zip"))
    assert [(each.post.id, each.post.text, each.keywords) for each in expected.records] == [
        ("1.5", "", []), ("a/b", "Ferry", KEYWORDS)
    ]  # fmt: skip
    assert expected.language == "pt"
    assert read_gold(tmp_path) == read_gold(tmp_path / "set") == expected
    assert len(read_gold(tmp_path / "set/keys").records) == 2


@given(
    st.sets(
        st.text("aA%/.:é\\ c1on", min_size=1, max_size=5) | st.sampled_from(["CON", "nul.x", ".."])
    )
)
def test_key_names_are_safe_distinct_and_reversible(ids):
    names = key_names(ids)
    assert {id_from_key_name(name) for name in names.values()} == ids
    assert len({name.lower() for name in names.values()}) == len(ids)
    for name in names.values():
        assert name.isascii()
        assert not set(name) & set("/\\: ")
        assert name.split(".")[0].lower() not in ("", "con", "nul")


def test_a_doccano_export_names_its_annotators_by_file():
    text = "🚢🚢 north pier opens"

    def lines(*labels):
        rows = (
            {"id": n, "text": text, "label": each, "Comments": []} for n, each in enumerate(labels)
        )
        return "\n".join(map(json.dumps, rows))

    export = {
        "ann.jsonl": lines([[5, 15, "KW"]], []),  # counted as a browser does
        "bob.jsonl": lines([[3, 13, "KW"]], ["opens"]),
        "cy.csv": f"id,text,label,Comments\n0,{text},north pier#opens,\n",
    }
    assert answers(zipped(export), "export.zip") == [
        ("0", "ann", ["north pier"]),
        ("0", "bob", ["north pier"]),
        ("1", "bob", ["opens"]),
        ("0", "cy", ["north pier", "opens"]),
    ]


def test_label_studio_exports():
    span = {"start": 0, "end": 5, "text": "Ferry", "labels": ["KW"]}
    annotations = [
        {"completed_by": 1, "result": [{"value": span}, {"value": {"text": ["late"]}}]},
        {"completed_by": {"id": 2, "email": "bob@example.org"}, "result": []},
        {"completed_by": 3, "result": [], "was_cancelled": True},
    ]
    tasks = [
        {"id": 8, "data": {"id": ID, "text": "Ferry late"}, "annotations": annotations},
        {"id": 9, "data": {"id": "2", "text": "Tram"}, "annotations": []},
    ]
    assert answers(tasks, "") == [(ID, "1", ["Ferry", "late"]), (ID, "bob@example.org", [])]
    minimal = {"id": 8, "tweet_id": ID, "text": "Ferry late", "annotator": 1, "annotation_id": 4}
    rows = [minimal | {"label": [span]}, minimal | {"keywords": {"text": ["a", "b"]}}]
    assert answers(rows, "") == [(ID, "1", ["Ferry"]), (ID, "1", ["a", "b"])]


def test_answers_with_one_keyword_a_row():
    table = "id,annotator,Keyword\n1,ann,a\n1,bob,b\n1,ann,c"
    assert answers(table, "a.csv") == [("1", "ann", ["a", "c"]), ("1", "bob", ["b"])]


def test_an_answer_needs_an_annotator_and_keywords():
    content = '{"id": "1", "keywords": []}\n{"id": "2", "annotator": "a", "keywords": null}'
    records, rejected = read(content, "a.jsonl", read_answers, annotator="ann")
    assert [(record.annotator, record.keywords) for record in records] == [("ann", [])]
    assert rejected == [(2, "There are no keywords. Write [] where none applies.")]
