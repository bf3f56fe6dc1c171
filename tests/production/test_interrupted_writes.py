"""Every command that writes meets a full disk, and is killed mid-write. The old state remains."""

import os
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.site.test_docs import write_files
from tests.support.data import ROOT
from tests.support.site import Site

pytest.importorskip("resource")

# Each with the files in out/ that it would replace.
WRITE_FILES = {
    "posts export --project demo --output out/a.csv": ["a.csv"],
    "annotations export --project demo --output out/a.xlsx": ["a.xlsx"],
    "gold export --project demo --output out/a.jsonl": ["a.jsonl"],
    "release download demo-1 --project demo --output out/a.zip": ["a.zip"],
    "release create v2 --project demo --output out/a.zip": ["a.zip"],
    "agreement --project demo --table out/a.csv": ["a.csv"],
    "posts hydrate --project demo --docs out": ["docsutf8/demo-001.txt"],
    "dataset few.jsonl --output out": ["figures.json"],
    "evaluate few.jsonl --methods hashtags --output out": ["report.json", "report.tex"],
    "train few.jsonl --output out/a.json": ["a.json"],
    "query select labelled.csv --seeds storm --split random --output out": ["query.json"],
    "backup out/a": [],
}
WRITE_ROWS = [
    "posts import posts.csv --project new",
    "annotations import answers.jsonl --project new",
    "gold import gold.jsonl --project demo",
    "release create v2 --project demo",
    "posts remove demo-001 demo-100 demo-200 --project demo",
    "projects delete demo --yes",
    "restore empty.sqlite3",
]
ENDINGS = pytest.mark.parametrize("is_killed", [False, True], ids=["full", "killed"])


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("prepared"))
    site.run("upgrade")
    site.run("backup", "empty.sqlite3")
    site.load_demo()
    write_files(site.folder)
    gold = (site.folder / "gold.jsonl").read_text().splitlines()
    (site.folder / "few.jsonl").write_text("\n".join(gold[:30]))
    return site.folder


@pytest.fixture
def interrupt(site, prepared, is_killed):
    shutil.copytree(prepared, site.folder, dirs_exist_ok=True)

    def run(command, folder, limit):
        faulty = Site(
            site.folder,
            PYTHONPATH=f"{ROOT / 'tests/support/full_disk'}{os.pathsep}{ROOT}",
            FULL_FOLDER=str(folder),
            FULL_AT=str(limit),
            FULL_KILLS="1" * is_killed,
        )
        faulty.env["PYTHONDONTWRITEBYTECODE"] = "1"  # only the command's own writes may fail
        done = faulty.run(*command.split(), check=False)
        assert done.returncode == (-signal.SIGXFSZ if is_killed else 1), done.stderr
        assert is_killed or done.stderr.splitlines()[-1].startswith("Error: ")

    return run


@ENDINGS
@pytest.mark.parametrize("command", WRITE_FILES)
def test_earlier_files_are_left_as_they_were(site, interrupt, command, is_killed):
    out = site.folder / "out"
    out.mkdir()
    for name in WRITE_FILES[command]:
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_text("earlier")
    interrupt(command, out, limit=20)
    left = {
        str(path.relative_to(out)): path.read_bytes()
        for path in out.rglob("*")
        if path.is_file() and not (is_killed and ".draft" in path.name)
    }
    assert left == dict.fromkeys(WRITE_FILES[command], b"earlier")


def users_rows(site):
    """Less an empty project, which a failed import may leave."""
    with closing(sqlite3.connect(site.home / "kwtweet.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        tables = ["corpus_post", "tagging_answer", "releases_importedgold", "releases_release"]
        return [database.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


@ENDINGS
@pytest.mark.parametrize("command", WRITE_ROWS)
def test_the_database_is_left_as_it_was(site, interrupt, command):
    before = users_rows(site)
    interrupt(command, site.home / "kwtweet.sqlite3", limit=33_000)  # the WAL's index needs 32 kB
    assert users_rows(site) == before


@pytest.mark.parametrize("is_killed", [True])
def test_the_next_restore_clears_away_what_a_killed_one_left(site, interrupt):
    interrupt("restore empty.sqlite3", site.home / "kwtweet.sqlite3", limit=33_000)
    assert list(site.home.rglob("*.draft*"))
    assert "kept at" in site.run("restore", "empty.sqlite3").stderr
    assert not list(site.home.rglob("*.draft*"))
