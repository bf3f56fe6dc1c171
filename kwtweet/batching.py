"""Long writes in short steps, so that other writers need not wait."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from django.db import connection

Item = TypeVar("Item")

BATCH = 2000  # rows that are written in a few hundredths of a second


def batches(items: Iterable[Item], size: int = BATCH) -> Iterator[list[Item]]:
    stream = iter(items)
    while batch := list(islice(stream, size)):
        yield batch


def throttled(steps: Iterable[Item]) -> Iterator[Item]:
    """For a loop that writes at each step: pause between steps while others are writing too.

    SQLite has no queue of writers. One that waits looks again every tenth of a second, and could
    find the lock taken every time.
    """
    versions: deque[int] = deque(maxlen=3)
    for step in steps:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            with connection.cursor() as cursor:  # it changes when another connection commits
                versions.append(cursor.execute("PRAGMA data_version").fetchone()[0])
            if versions[0] != versions[-1]:
                time.sleep(0.11)
        yield step
