import shutil
import sqlite3
from contextlib import closing

import pytest

from kwtweet.server.backups import DAILY_COPIES
from tests.support.site import Site

FILL = """
from annotation.projects.catalogue import create_project
from tests.support.rows import add_posts
add_posts(create_project("p"), 10)
"""


def sql(path, query):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(query).fetchall()


def answers(path):
    return sql(path, "SELECT count(*) FROM tagging_answer")[0][0]


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("filled"))
    site.python(FILL)
    return site.home


@pytest.fixture
def database(site, filled):
    shutil.copytree(filled, site.home)
    return site.home / "kwtweet.sqlite3"


def test_a_backup_taken_while_serving_restores_and_the_replaced_data_is_kept(site, database):
    (token,) = site.tokens("p", 1)
    with site.start().api("p", token) as api:
        api.post("annotations/", json={"post": "1", "keywords": ["ferry"]}).raise_for_status()
        site.run("backup", "copy.sqlite3")
        api.post("annotations/", json={"post": "2", "keywords": ["ferry"]}).raise_for_status()
    assert "Stop it first" in site.run("restore", "copy.sqlite3", check=False).stderr
    site.stop()

    site.run("restore", "copy.sqlite3")
    assert answers(database) == 1
    assert [answers(kept) for kept in site.home.glob("backups/before-restore-*")] == [2]


def test_a_damaged_database_can_be_replaced(site, database, filled):
    database.write_bytes(b"not a database" * 1000)
    site.run("restore", filled / "kwtweet.sqlite3")
    assert sql(database, "SELECT count(*) FROM corpus_post") == [(10,)]


def test_a_file_that_is_no_usable_backup_changes_nothing(site, database):
    before = database.read_bytes()
    (site.folder / "cut").write_bytes(before[: len(before) // 2])
    (site.folder / "empty").touch()
    (site.folder / "newer").write_bytes(before)
    sql(site.folder / "newer", "INSERT INTO django_migrations VALUES (999, 'x', '0099', '2099')")
    for name, cause in {"cut": "damaged", "empty": "not a KWTweet", "newer": "newer"}.items():
        assert cause in site.run("restore", name, check=False).stderr
    assert database.read_bytes() == before


def test_copies_are_kept_before_a_migration_and_for_a_few_days(site, database):
    sql(database, "DELETE FROM django_migrations WHERE app = 'web'")
    site.run("backup", "as-it-was")
    assert sql(database, "SELECT * FROM django_migrations WHERE app = 'web'") == []
    (site.home / "backups").mkdir(exist_ok=True)
    for day in range(10, 20):
        (site.home / f"backups/daily-2020-01-{day}.sqlite3").touch()
    site.python("from kwtweet.server.backups import keep_daily; keep_daily()")
    (before,) = site.home.glob("backups/before-migration-*")
    assert sql(before, "SELECT * FROM django_migrations WHERE app = 'web'") == []
    daily = sorted(site.home.glob("backups/daily-*"))
    assert (len(daily), daily[0].name) == (DAILY_COPIES, "daily-2020-01-14.sqlite3")
    assert answers(daily[-1]) == 0
