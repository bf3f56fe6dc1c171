"""Read a file in a process of its own, with a cap on its memory.

A native library that runs out of memory aborts its process, which must not be the site's or a
worker's. The child asks for the file's bytes as it needs them, so nothing is copied to disk.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import IO, Any, TypeVar

from annotation.corpus.readers import limits
from annotation.corpus.readers.sources import Source
from annotation.corpus.readers.streams import open_ranges
from kwtweet.errors import InputError

Item = TypeVar("Item")

# Thread pools and arenas reserve memory that they never use, and the cap would count it.
_FRUGAL = {
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MALLOC_ARENA_MAX": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


def isolated(
    function: Callable[..., Iterator[Item]], source: Source, *arguments: Any, seconds: int = 0
) -> Generator[Item, None, None]:
    """What `function(source, *arguments)` yields. Its InputError is raised here.

    `seconds`, if given, caps its processor time too.
    """
    memory = limits.max_memory(source.packed_size or source.size)
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _FRUGAL | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    assert child.stdin and child.stdout  # noqa: PT018
    try:
        with source.open() as file:
            _send(
                child.stdin, (memory, seconds, function, replace(source, open=BytesIO), arguments)
            )
            for what, value in iter(partial(pickle.load, child.stdout), None):
                if what == "read":
                    file.seek(value[0])
                    _send(child.stdin, file.read(value[1]))
                elif what == "error":
                    raise value
                else:
                    yield value
    except (BrokenPipeError, EOFError, MemoryError, pickle.UnpicklingError) as error:
        if (
            seconds
            and isinstance(error, EOFError)
            and child.wait() == -getattr(signal, "SIGXCPU", 0)
        ):
            raise InputError(
                f"Its first rows take over {seconds} seconds to read. Split it, or import it from "
                "the shell."
            ) from None
        raise InputError(
            f"It takes more than {memory // limits.MB:,} MB to open, the limit for a file of its "
            "size. Save it as CSV or JSON Lines."
        ) from None
    finally:
        child.kill()
        with suppress(BrokenPipeError), child:
            pass


def _send(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _serve() -> None:
    requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    memory, seconds, function, source, arguments = pickle.load(requests)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(OSError, ValueError):  # a lower cap may be in force already
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
            if seconds:
                resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))

    def read(start: int, size: int) -> bytes:
        _send(replies, ("read", (start, size)))
        return pickle.load(requests)

    try:
        opener = partial(open_ranges, read, lambda: source.size)
        for item in function(replace(source, open=opener), *arguments):
            _send(replies, ("item", item))
    except Exception as error:
        _send(replies, ("error", error))
    _send(replies, None)
