import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from kwtweet.server.backups import DAILY_COPIES
from tests.support.site import Site, wait_until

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
    sql(database, "DROP TABLE web_submission")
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


def test_a_restore_beside_a_worker_is_refused_before_anything_changes(site, database):
    site.run("backup", "copy.sqlite3")
    sql(database, "UPDATE corpus_post SET author = 'later'")
    command = [*site.command, "worker"]
    with subprocess.Popen(command, env=site.env, cwd=site.folder) as worker:
        try:
            wait_until(database.with_name("kwtweet.sqlite3-shm").exists, "the worker to connect")
            refusal = site.run("restore", "copy.sqlite3", check=False)
        finally:
            worker.kill()
    assert "A worker, a command or the site is using the database" in refusal.stderr
    assert sql(database, "SELECT DISTINCT author FROM corpus_post") == [("later",)]


def test_a_backup_replaces_a_backup_and_no_other_file(site, database):
    (site.folder / "notes.docx").write_bytes(b"PK my thesis")
    assert "not a KWTweet backup" in site.run("backup", "notes.docx", check=False).stderr
    assert (site.folder / "notes.docx").read_bytes() == b"PK my thesis"
    site.run("backup", "copy")
    sql(database, "DELETE FROM corpus_post")
    site.run("backup", "copy")
    assert sql(site.folder / "copy", "SELECT count(*) FROM corpus_post") == [(0,)]


def test_data_is_private_in_a_home_folder_that_is_open_to_others(site, database):
    (site.home / "backups").mkdir(exist_ok=True)
    for path in (site.home, site.home / "backups", database):
        path.chmod(0o755)
    site.start()
    wait_until(lambda: list(site.home.glob("backups/daily-*")), "the daily backup")
    assert (site.home / "kwtweet.sqlite3-wal").exists()
    assert [path.name for path in site.home.iterdir() if path.stat().st_mode & 0o077] == []


def test_copies_dated_by_a_clock_that_was_ahead_displace_no_new_one(site, database):
    (site.home / "backups").mkdir(exist_ok=True)
    for day in range(10, 20):
        (site.home / f"backups/daily-2999-01-{day}.sqlite3").touch()
    site.python("from kwtweet.server.backups import keep_daily; keep_daily()")
    (today,) = site.home.glob("backups/daily-*")
    assert answers(today) == 0
    assert len(list(site.home.glob("backups/clock-ahead-*"))) == 10
