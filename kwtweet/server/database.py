"""Create the database on first use, and keep it migrated."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from kwtweet import home
from kwtweet.errors import Conflict
from kwtweet.server import backups


def ensure_database() -> None:
    with FileLock(home.folder("locks") / "migrate"):
        executor = MigrationExecutor(connection)
        applied, graph = executor.loader.applied_migrations, executor.loader.graph
        if set(applied) - set(graph.nodes):
            raise Conflict("This database was written by a newer KWTweet. Upgrade to open it.")
        if not executor.migration_plan(graph.leaf_nodes()):
            return
        if applied:
            backups.keep_before_migration()
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
