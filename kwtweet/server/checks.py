"""What `kwtweet check --deploy` adds to Django's own checks."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error
from django.db import OperationalError, connection


def check_deployment(**kwargs: Any) -> list[CheckMessage]:
    return [
        Error(fault, hint=cure, id=f"kwtweet.E{number:03}") for number, fault, cure in _faults()
    ]


def _faults() -> Iterator[tuple[int, str, str]]:
    if not settings.PUBLIC_URL.startswith("https://"):
        yield 1, "The site has no HTTPS address.", "Set KWTWEET_PUBLIC_URL=https://your.host"
    if not settings.HTTPS_ONLY:
        yield 2, "Plain HTTP is allowed.", "Set KWTWEET_HTTPS_ONLY=1."
    if not isinstance(settings.SECRET_KEY, str):
        cure = "Set KWTWEET_SECRET_KEY on every machine to one output of `openssl rand -hex 32`."
        yield 3, "Each machine would make its own secret key.", cure
    if connection.vendor != "postgresql":
        yield 4, "The database is a file on this machine.", "Set DATABASE_URL to PostgreSQL."
    elif fault := _database_fault():
        yield 5, f"PostgreSQL refuses: {fault}", "Start it, or correct DATABASE_URL."
    if not settings.REDIS_URL:
        yield 6, "The job queue is a folder on this machine.", "Set REDIS_URL."
    elif fault := _redis_fault():
        yield 7, f"Redis refuses: {fault}", "Start it, or correct REDIS_URL."


def _database_fault() -> str:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        return str(error)
    return ""


def _redis_fault() -> str:
    import redis

    try:
        redis.from_url(settings.REDIS_URL, socket_connect_timeout=2).ping()
    except (redis.RedisError, ValueError) as error:
        return str(error)
    return ""
