"""Standard input and pipes, which can be read only once and may never end."""

from contextlib import suppress
from select import select
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from annotation.corpus.readers.limits import MAX_FILE, MB
from kwtweet.errors import InputError
from kwtweet.isolation import open_ranges

_PAUSE = 0.5  # seconds


class Spool:
    """Keeps what has come so far, on disk once it is large, and waits only for what is asked."""

    def __init__(self, stream: Any) -> None:
        self.stream = getattr(stream, "raw", stream)  # whose read takes what has come
        self._owner = stream  # which would close it if it were dropped
        self.kept = SpooledTemporaryFile(4 * MB)  # noqa: SIM115
        self.size = 0

    def open(self) -> IO[bytes]:
        return open_ranges(self._read, self.whole_size)

    def whole_size(self) -> int:
        while self._take_more():
            pass
        return self.size

    def lines_before_pause(self, most: int) -> int:
        """How many lines come before the stream first falls quiet."""
        while (lines := self._read(0, MB).count(b"\n")) < most and self.size < MB:
            with suppress(OSError, TypeError, ValueError):  # Windows cannot wait on a pipe
                if lines and not select([self.stream], [], [], _PAUSE)[0]:
                    return lines
            if not self._take_more():
                break
        return most

    def _read(self, start: int, size: int) -> bytes:
        while start >= self.size and self._take_more():
            pass
        self.kept.seek(start)
        return self.kept.read(size)

    def _take_more(self) -> bool:
        if self.stream and (more := self.stream.read(MB)):
            self.kept.seek(self.size)
            self.size += self.kept.write(more)
        else:
            self.stream = None  # a terminal would wait again
        if self.size > MAX_FILE:
            raise InputError(f"It is larger than the limit of {MAX_FILE // MB:,} MB.")
        return self.stream is not None
