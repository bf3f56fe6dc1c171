"""Create the database on first use, and keep it migrated."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from kwtweet import home
from kwtweet.errors import Conflict
from kwtweet.server import backups


def ensure_database() -> None:
    with _sole_migrator():
        executor = MigrationExecutor(connection)
        applied, graph = executor.loader.applied_migrations, executor.loader.graph
        if set(applied) - set(graph.nodes):
            raise Conflict("This database was written by a newer KWTweet. Upgrade to open it.")
        if not executor.migration_plan(graph.leaf_nodes()):
            return
        if applied:
            backups.keep_before_migration()
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def check_nobody_is_connected() -> None:
    """On PostgreSQL, whose sites and workers may run on other machines."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) - 1 FROM pg_stat_activity "
            "WHERE datname = current_database() AND backend_type = 'client backend'"
        )
        if others := cursor.fetchone()[0]:
            raise Conflict(f"{others} more connections are open. Stop the site and workers first.")


@contextmanager
def _sole_migrator() -> Iterator[None]:
    if backups.on_sqlite():
        with FileLock(home.folder("locks") / "migrate"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('kwtweet migrate'))")
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(hashtext('kwtweet migrate'))")
