"""Cut a live stream where it pauses, so that what has come need not wait for what has not."""

from collections.abc import Iterable, Iterator
from queue import Empty, Queue
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")

_READ_AHEAD = 1000
_END = object()


def between_pauses(items: Iterable[T], seconds: float) -> Iterator[Iterator[T]]:
    """Each run of items with no wait that long inside it. Use a run up before taking the next."""
    queue: Queue[Any] = Queue(_READ_AHEAD)
    errors: list[Exception] = []

    def read() -> None:
        try:
            for item in items:
                queue.put(item)
        except Exception as error:
            errors.append(error)
        queue.put(_END)

    def run(item: Any) -> Iterator[T]:
        while item is not _END:
            yield item
            try:
                item = queue.get(timeout=seconds)
            except Empty:
                return
        queue.put(_END)

    Thread(target=read, daemon=True).start()
    while (first := queue.get()) is not _END:
        yield run(first)
    if errors:
        raise errors[0]
