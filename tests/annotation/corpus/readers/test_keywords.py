"""Gold, predictions and answers, in tables, .key archives and other tools' exports."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.corpus.readers import (
    id_from_key_name,
    key_names,
    read_answers,
    read_gold,
    read_predictions,
)
from annotation.corpus.readers.printed_lists import as_list
from kwtweet.errors import InputError
from tests.annotation.corpus.readers.files import (
    answers,
    gold,
    lines,
    read,
    source,
    table,
    zipped,
)

KEYWORDS = ["north pier", "10,000 fares"]


@pytest.mark.parametrize(
    "content",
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
def test_ways_to_list_keywords(content):
    assert gold(content) == {"1": KEYWORDS}


@pytest.mark.parametrize(
    "cell",
    [
        *(str(kind(KEYWORDS)) for kind in (tuple, np.array, lambda each: dict.fromkeys(each, 0.5))),
        *(repr(np.array(KEYWORDS, dtype=kind)) for kind in (str, object)),
        str(list(np.array(KEYWORDS))),
        str([(each, np.float64(1e-5)) for each in KEYWORDS]),
        str(np.array([(each, 0.25) for each in KEYWORDS])),
        str([(4.0, each) for each in KEYWORDS]),
        str([{"keyword": each, "score": np.float32(1)} for each in KEYWORDS]),
        "{'north pier', '10,000 fares'}",
        'c("north pier", "10,000 fares")',
        'list("north pier", NA, "10,000 fares")',
        '[1] "north pier"\n[2] "10,000 fares"',
        '{north pier,"10,000 fares"}',
        "'north pier', '10,000 fares'",
        "[‘north pier’, ‘10,000 fares’]",
        "north pier (0.52); 10,000 fares (0.1)",
        *(f"north pier{comma}10,000 fares" for comma in "，、،；؛"),
    ],
)
def test_lists_as_programs_print_them(cell):
    assert gold(table(["id", "keywords"], ["1", cell])) == {"1": KEYWORDS}


@given(st.lists(st.text("ab '\"\\,[]é\n", min_size=1).map(lambda each: f"x{each}x"), max_size=30))
def test_any_printed_list_reads_back(keywords):
    for printed in (str(keywords), str(tuple(keywords)), str(np.array(keywords, dtype=object))):
        assert as_list(printed) == keywords


@pytest.mark.parametrize("cell", ["[]", "set()", "()", "{}", "character(0)", "list()", "NA", ""])
def test_empty_lists(cell):
    assert gold(table(["id", "text", "keywords"], ["1", "Ferry", cell])) == {"1": []}


@pytest.mark.parametrize(
    "cell", ["(G)I-DLE", "[video] ferry", "'til dawn", "c(3) status", '"Yes" vote']
)
def test_a_keyword_may_start_like_a_list(cell):
    assert gold(table(["id", "keywords"], ["1", cell])) == {"1": [cell]}


@pytest.mark.parametrize("cell", ["['a', 'b", "['a' 'b' ... 'y' 'z']", "[('a', 0.1), ('b', 0..."])
def test_a_list_that_was_cut_short_is_rejected(cell):
    found = read_gold(source(table(["id", "keywords"], ["1", cell], ["2", "['a']"])))
    assert [(row.line, "printed in part" in row.reason) for row in found.rejected] == [(2, True)]


def test_predictions_beside_gold_are_not_the_gold():
    both = table(["id", "keywords", "predictions"], ["1", "pier", "fares"])
    assert (gold(both), gold(both, reader=read_predictions)) == ({"1": ["pier"]}, {"1": ["fares"]})


def test_gold_keeps_its_other_columns_and_each_persons_answer():
    content = table(
        ["id", "text", "Annotator", "keywords", " Split", "fold", "is_model"],
        ["1", "North\xa0pier fares", "ann", "pier; fares", "test", "", ""],
        ["1", "North pier fares", "bob", "fares; north", "test", "2", ""],
        ["1", "", "cy", "[]", "", "", ""],
        ["1", "", "gpt", "pier fares", "", "", "true"],
    )
    (record,) = read_gold(source(content)).records
    assert record.keywords == ["pier", "fares", "north", "pier fares"]
    assert record.answers == {"ann": ["pier", "fares"], "bob": ["fares", "north"], "cy": []}
    assert (record.columns, record.is_model) == ({"split": "test", "fold": "2"}, True)
    nested = {"id": 1, "keywords": [], "meta": {"topic": "ports", "seen": [1]}, "fold": 0}
    (record,) = read_gold(source([nested])).records
    assert (record.columns, record.answers) == ({"meta.topic": "ports", "fold": "0"}, {})


TAGGED = [("North", "B"), ("pier", "I"), ("fares", "B"), (",", "O"), ("up", "O"), (), ("Tram", "B")]
TAGGED_GOLD = [("North pier fares , up", ["North pier", "fares"]), ("Tram", ["Tram"])]


@pytest.mark.parametrize(
    "content",
    [
        *(table(*TAGGED, separator=each, line_end="\r\n") for each in "\t ,;"),
        table(["Keyphrases, March"], ["Token", "Tag"], *TAGGED, separator="\t").lower().title(),
        "-DOCSTART- -X- O\n\nNorth X B-KEY\npier X E-KEY\nfares X S-KEY\n"
        ", X O\nup X O\n\n# 2\nTram X I-KEY",
        'Sentence #,Word,Tag\n1,North,B\n,pier,I\n,fares,B\n,",",O\n,up,O\n2,Tram,B',
        table(["tag", "token"], *(row[::-1] for row in TAGGED)),
        table(["text", "labels"], ["North pier fares , up", "B I B O O"], ["Tram", "B"]),
        lines(
            {"tokens": ["North", "pier", "fares", ",", "up"], "tags": list("BIBOO")},
            {"tokens": ["Tram"], "tags": ["B-KP"]},
        ),
        table(
            ["document", "doc_bio_tags"],
            [np.array(["North", "pier", "fares", ",", "up"]), np.array(list("BIBOO"))],
            [["Tram"], ["B"]],
        ),
    ],
    ids=range(11),
)
def test_tagged_tokens(content):
    found = read_gold(source(content, "train.txt"))
    assert found.rejected == []
    spelled = [(each.post.text, each.keywords) for each in found.records]
    assert str(spelled).lower() == str(TAGGED_GOLD).lower()


def test_token_lists_with_present_and_absent_keyphrases():
    row = {"id": 1, "document": ["North", "pier", "shut"], "doc_bio_tags": list("BIO")}
    row |= {"extractive_keyphrases": ["north pier"], "abstractive_keyphrases": ["ports, harbours"]}
    assert gold([row]) == {"1": ["north pier", "ports, harbours"]}


@pytest.mark.parametrize(
    ("tags", "reason"), [([1, 0], "are numbers"), (list("BIO"), "2 tokens and 3")]
)
def test_tags_that_cannot_be_trusted(tags, reason):
    with pytest.raises(InputError, match=reason):
        gold([{"tokens": ["North", "pier"], "ner_tags": tags}])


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


def test_answers_with_one_keyword_a_row():
    rows = "id,annotator,Keyword\n1,ann,a\n1,bob,b\n1,ann,c"
    assert answers(rows, "a.csv") == [("1", "ann", ["a", "c"]), ("1", "bob", ["b"])]


def test_an_answer_needs_an_annotator_and_keywords():
    content = '{"id": "1", "keywords": []}\n{"id": "2", "annotator": "a", "keywords": null}'
    records, rejected = read(content, "a.jsonl", read_answers, annotator="ann")
    assert [(record.annotator, record.keywords) for record in records] == [("ann", [])]
    assert rejected == [(2, "There are no keywords. Write [] where none applies.")]
