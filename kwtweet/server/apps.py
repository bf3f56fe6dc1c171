from pathlib import Path
from typing import Any

from django.apps import AppConfig
from django.core import checks
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from kwtweet import home
from kwtweet.server.checks import check_deployment


class ServerConfig(AppConfig):
    name = "kwtweet.server"

    def ready(self) -> None:
        checks.register(check_deployment, deploy=True)
        connection_created.connect(_keep_database_private)


def _keep_database_private(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    if connection.vendor == "sqlite" and not connection.is_in_memory_db():  # type: ignore[attr-defined]
        for suffix in ("", "-wal", "-shm"):
            home.make_private(Path(f"{connection.settings_dict['NAME']}{suffix}"))
