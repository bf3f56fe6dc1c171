from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from kwtweet import home
from kwtweet.errors import Conflict


@contextmanager
def sole_use_of_home() -> Iterator[None]:
    """Held by `serve` while it runs, and by `restore`."""
    lock = FileLock(home.folder("locks") / "serve", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise Conflict(
            f"KWTweet is already running on {home.HOME}. Stop it first, "
            "or set KWTWEET_HOME to another folder."
        ) from None
    try:
        yield
    finally:
        lock.release()
