"""Posts that are not in English go through every command, and nobody names their language."""

import json
import zipfile

import pytest

from annotation.corpus.readers import read_gold
from kwtweet.text.normalise import VERSION, distinct_keywords
from kwtweet.text.occurrence import absent_keywords

pytestmark = pytest.mark.django_db

ARABIC_KEYBOARD = str.maketrans("یک ", "يك_")
TURKISH = {
    "Kırmızı ışık yanınca sürücüler durmak zorunda kaldı": ("IŞIK", "ışık"),
    "Bugün hava çok ılık olacak diye açıklama yapıldı": ("ILIK", "ılık"),
    "Yarın İstanbul için şiddetli yağmur uyarısı geldi": ("İstanbul", "istanbul"),
}


@pytest.fixture
def persian(research_data):
    """Posts whose gold is all in their text, with it as typed on two keyboards."""
    posts = {}
    for record in read_gold(research_data / "persian/gold.jsonl").records[::5]:
        keywords = list(distinct_keywords(record.keywords, "fa").values())
        if len(keywords) <= 5 and not absent_keywords(keywords, record.post.text, "fa"):
            retyped = ["#" + each.strip().translate(ARABIC_KEYBOARD) for each in keywords]
            posts[record.post.text] = (keywords, retyped)
    return posts


@pytest.fixture
def publish(command, tmp_path):
    """Import two answers to each post. Gives the agreement, the card and the gold of a release."""

    def run(posts):
        rows = [
            {"id": f"p{number}", "text": text, "annotator": name, "keywords": keywords}
            for number, (text, answers) in enumerate(posts.items())
            for name, keywords in zip(("ann", "bo"), answers, strict=True)
        ]
        answers, archive = tmp_path / "answers.jsonl", tmp_path / "v1.zip"
        answers.write_text("\n".join(map(json.dumps, rows)))
        command("annotations", "import", answers, "--project", "P")
        agreement = json.loads(command("agreement", "--project", "P", "--json"))
        command("release", "create", "v1", "--project", "P", "--output", archive)
        with zipfile.ZipFile(archive) as opened:
            files = {name.split("/")[-1]: opened.read(name) for name in opened.namelist()}
        gold = [files[f"p{number}.key"].decode().splitlines() for number in range(len(posts))]
        return agreement, files, gold

    return run


def score(command, name, *options):
    arguments = ("--project", "P", "--release", "v1", "--json", "--workers", 1)
    return json.loads(command(name, *arguments, *options))


def assert_full_agreement(agreement):
    assert agreement["pairwise_f1"]["value"] == agreement["alpha_masi"]["value"] == 1
    for universe in ("candidates", "words"):
        assert agreement["universes"][universe][0]["kappa"] == pytest.approx(1)


def test_persian_goes_from_import_to_release_to_study(persian, publish, command):
    agreement, files, gold = publish(persian)
    assert agreement["languages"] == {"fa": 1}
    assert_full_agreement(agreement)

    assert (files["lan.txt"], files["language.txt"]) == (b"fa\n", b"persian\n")
    assert b"The posts are in Persian" in files["README.md"]
    assert list(map(len, gold)) == [len(keywords) for keywords, _ in persian.values()]

    study = score(command, "study")
    settings = study["signature"]["settings"]
    assert (settings["language"], settings["normaliser"]) == ("fa", VERSION)
    assert study["posts"]["gold_keywords"] == sum(map(len, gold))
    assert study["posts"]["absent_from_text"] == 0
    found = {row["method"]: row["map"] for row in study["results"]}
    assert found["tweet"] > 1.3 * found["yake"]
    for language, is_alike in (("fa", True), ("en", False)):
        named = score(command, "evaluate", "--methods", "tweet,rake", "--language", language)
        assert {row["map"] == found[row["method"]] for row in named["results"]} == {is_alike}


def test_each_post_of_a_mixed_set_is_compared_in_its_own_language(persian, publish, command):
    posts = dict(list(persian.items())[:6])
    posts |= {text: ([one], [other]) for text, (one, other) in TURKISH.items()}
    posts["Thousands leave their homes as #HurricaneIrma nears"] = (
        ["HURRICANE IRMA"],
        ["#HurricaneIrma"],
    )
    agreement, files, gold = publish(posts)
    assert_full_agreement(agreement)
    assert b"Persian (60%), Turkish (30%) and English (10%)" in files["README.md"]
    assert list(map(len, gold[6:])) == [1] * 4

    report = score(command, "evaluate", "--methods", "tweet")
    assert report["languages"] == {"fa": 0.6, "tr": 0.3, "en": 0.1}
    assert report["posts"]["absent_from_text"] == 0
