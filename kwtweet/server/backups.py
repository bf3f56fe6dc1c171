"""Copies of a SQLite database, safe to take while it is in use."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from kwtweet import home
from kwtweet.errors import InputError

DAILY_COPIES = 7


def is_possible() -> bool:
    return connection.vendor == "sqlite"


def write(target: Path) -> None:
    """Write a consistent copy. It appears under its name only once it is whole."""
    source = _database()
    if target.resolve() == source.resolve():
        raise InputError(f"{target} is the database itself. Choose another file.")
    draft = target.with_name(f".{target.name}.{os.getpid()}.draft")
    try:
        draft.touch(mode=0o600)
        _copy(source, draft)
        with closing(sqlite3.connect(draft)) as copy:
            copy.execute("PRAGMA journal_mode=DELETE")  # one file, with nothing beside it
        draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot write the backup {target}: {reason}.") from error
    finally:
        draft.unlink(missing_ok=True)


def restore(backup: Path) -> Path | None:
    """Replace the database with a backup. Returns where the replaced database was put."""
    database = _database()
    _check(backup)
    connection.close()
    kept = None
    if database.exists():
        kept = dated("before-restore")
        try:
            write(kept)
        except InputError:
            if _is_sound(database):
                raise
            # A damaged database cannot be copied, and is the likeliest reason to restore.
            for part in database.parent.glob(f"{database.name}*"):
                part.replace(kept.with_name(kept.name + part.name.removeprefix(database.name)))
    _copy(backup, database)
    return kept


def dated(occasion: str) -> Path:
    return home.folder("backups") / f"{occasion}-{timezone.now():%Y-%m-%dT%H%M%S.%f}.sqlite3"


def keep_before_migration() -> None:
    if is_possible():
        write(dated("before-migration"))


def keep_daily() -> None:
    """Take today's copy if there is none, and drop the oldest."""
    if not is_possible():
        return
    today = home.folder("backups") / f"daily-{timezone.now():%Y-%m-%d}.sqlite3"
    if not today.exists():
        write(today)
        for old in sorted(today.parent.glob("daily-*.sqlite3"))[:-DAILY_COPIES]:
            old.unlink()


def _database() -> Path:
    if not is_possible():
        raise InputError("backup and restore work on SQLite. On PostgreSQL, use pg_dump.")
    return Path(connection.settings_dict["NAME"])


def _copy(source: Path, target: Path) -> None:
    with (
        closing(sqlite3.connect(source, timeout=30)) as original,
        closing(sqlite3.connect(target, timeout=30)) as copy,
    ):
        original.backup(copy)


def _is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as database:
            return database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except sqlite3.DatabaseError:
        return False


def _check(backup: Path) -> None:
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
