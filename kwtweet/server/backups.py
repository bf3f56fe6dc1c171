"""Backups. One is a SQLite file whichever database it is of, so it also moves between them."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from kwtweet import home
from kwtweet.errors import InputError
from kwtweet.server.transfer import replace_rows, sqlite_file

DAILY_COPIES = 7


def on_sqlite() -> bool:
    return connection.vendor == "sqlite"


def write(target: Path) -> None:
    """Write a consistent copy, even while serving. It has its name only once it is whole."""
    if on_sqlite() and target.resolve() == _database().resolve():
        raise InputError(f"{target} is the database itself. Choose another file.")
    try:
        with _draft(target) as draft:
            if on_sqlite():
                _copy(_database(), draft)
            else:
                with sqlite_file(draft) as file:
                    replace_rows(connections[DEFAULT_DB_ALIAS], file)
            draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot write the backup {target}: {reason}.") from error


def restore(backup: Path) -> Path | None:
    """Replace the database with a checked backup. Returns where the replaced one was put."""
    kept = dated("before-restore")
    # An older backup is migrated on a copy, before anything depends on it.
    with _draft(kept.with_suffix(".incoming")) as draft:
        _copy(backup, draft)
        with sqlite_file(draft) as file:
            if on_sqlite():
                _set_aside(kept)
                _copy(draft, _database())
            else:
                write(kept)
                replace_rows(file, connections[DEFAULT_DB_ALIAS])
    return kept if kept.exists() else None


def check(backup: Path) -> None:
    if not backup.is_file():
        raise InputError(f"There is no file {backup}.")
    if not _is_sound(backup):
        raise InputError(f"{backup} is damaged, or is not a KWTweet backup. Nothing was changed.")
    with closing(sqlite3.connect(backup)) as database:
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        if not {"django_migrations", "tagging_answer"} <= tables:
            raise InputError(f"{backup} is not a KWTweet backup. Nothing was changed.")
        applied = set(database.execute("SELECT app, name FROM django_migrations"))
    if applied - set(MigrationLoader(None).graph.nodes):
        raise InputError(f"{backup} was written by a newer KWTweet. Upgrade, then restore it.")


def dated(occasion: str) -> Path:
    return home.folder("backups") / f"{occasion}-{timezone.now():%Y-%m-%dT%H%M%S.%f}.sqlite3"


def keep_before_migration() -> None:
    if on_sqlite():
        write(dated("before-migration"))


def keep_daily() -> None:
    """Take today's copy if there is none, and drop the oldest."""
    today = home.folder("backups") / f"daily-{timezone.now():%Y-%m-%d}.sqlite3"
    if on_sqlite() and not today.exists():
        write(today)
        for old in sorted(today.parent.glob("daily-*.sqlite3"))[:-DAILY_COPIES]:
            old.unlink()


def _database() -> Path:
    return Path(connection.settings_dict["NAME"])


def _set_aside(kept: Path) -> None:
    database = _database()
    connection.close()
    if database.exists() and _is_sound(database):
        write(kept)
    else:  # a damaged one cannot be copied, and is the likeliest reason to restore
        for part in database.parent.glob(f"{database.name}*"):
            part.replace(kept.with_name(kept.name + part.name.removeprefix(database.name)))


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    draft = target.with_name(f".{target.name}.{os.getpid()}.draft")
    draft.touch(mode=0o600)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _copy(source: Path, target: Path) -> None:
    with (
        closing(sqlite3.connect(source, timeout=30)) as original,
        closing(sqlite3.connect(target, timeout=30)) as copy,
    ):
        original.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")  # one file, with nothing beside it


def _is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as database:
            return database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except sqlite3.DatabaseError:
        return False
