"""Bytes and text from a path, a gzip file or an archive's entry. Nothing is unpacked to disk."""

import gzip
import io
import math
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from annotation.corpus.readers import limits
from annotation.corpus.readers.rows import Damaged, readable
from kwtweet.errors import InputError

_DAMAGE = (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error)
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Whole characters in any of the three: pairs of bytes, up to a pair that is ASCII.
_NOT_ASCII = re.compile(rb"(?=[\x80-\xff])(?:..)+?(?<=[\x00-\x7f]{2})|[\x80-\xff].*", re.DOTALL)


@dataclass(frozen=True)
class Source:
    name: str
    open: Callable[[], IO[bytes]]
    size: int

    @classmethod
    def of_bytes(cls, name: str, content: bytes) -> "Source":
        return cls(name, partial(io.BytesIO, content), len(content))

    @classmethod
    def of_path(cls, path: Path) -> "Source":
        """`-` is standard input."""
        name = readable(str(path))
        if name == "-":
            return cls.of_bytes("standard input", sys.stdin.buffer.read())
        try:
            with path.open("rb") as file:
                if not path.is_file():  # a pipe can be read only once
                    return cls.of_bytes(name, file.read())
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}.") from None
        return cls(name, lambda: path.open("rb"), path.stat().st_size)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def head(self, size: int) -> bytes:
        with damage_reported(), self.open() as file:
            return file.read(size)


Archive = dict[str, Source]  # by path within a zip or folder


@contextmanager
def damage_reported() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise Damaged("The archive is damaged or cut short. Download it again.") from None


def check_size(size: int, limit: int = limits.MAX_FILE, what: str = "It") -> None:
    if size > limit:
        raise InputError(f"{what} is larger than the limit of {limit // limits.MB:,} MB.")


def check_unpacked(size: int, packed: int) -> None:
    limit = min(limits.MAX_FILE, limits.ANY_PACKING + limits.MAX_PACKING * packed)
    check_size(size, limit, "Unpacked, it")


class _Unpacking(gzip.GzipFile):
    """The size that a gzip file declares may be false, so count what comes out."""

    def __init__(self, source: Source) -> None:
        self.packed_size = source.size
        super().__init__(fileobj=source.open(), mode="rb")
        self.myfileobj: Any = self.fileobj  # GzipFile closes this one

    def read(self, size: int | None = -1) -> bytes:
        check_unpacked(self.tell(), self.packed_size)
        return super().read(size)

    def read1(self, size: int = -1) -> bytes:
        check_unpacked(self.tell(), self.packed_size)
        return super().read1(size)


def gunzipped(source: Source) -> Source:
    opener: Any = partial(_Unpacking, source)
    with source.open() as file:
        file.seek(max(0, source.size - 4))
        declared = int.from_bytes(file.read(4), "little")
    # A file that was cut short ends in any four bytes, so a large claim is checked, not believed.
    if declared > limits.ANY_PACKING + limits.MAX_PACKING * source.size:
        with suppress(*_DAMAGE), opener() as file:
            while file.read(limits.MB):
                pass
    return Source(source.name, opener, source.size)


@contextmanager
def zip_entries(source: Source) -> Iterator[Archive]:
    with source.open() as file:
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, EOFError, NotImplementedError, OSError, ValueError):
            raise InputError("The zip is damaged or cut short. Download it again.") from None
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        check_unpacked(sum(entry.file_size for entry in entries), source.size)
        yield _archive(
            source.name,
            (
                (each.filename, partial(_open_entry, archive, each), each.file_size)
                for each in entries
            ),
        )


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The zip has a password or an unusual compression. Unpack it first.")
    try:
        return archive.open(entry)
    except (NotImplementedError, OSError, OverflowError, ValueError):
        raise zipfile.BadZipFile from None


def folder_entries(folder: Path) -> Archive:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return _archive(
        str(folder),
        (
            (path.relative_to(folder).as_posix(), partial(path.open, "rb"), path.stat().st_size)
            for path in paths
        ),
    )


def _archive(name: str, entries: Iterable[tuple[str, Any, int]]) -> Archive:
    archive = {}
    for path, opener, size in entries:
        path = path.replace("\\", "/")
        if not re.search(r"(?:^|/)(?:\.(?!\.?/)|__MACOSX/)", path):
            archive[path] = Source(readable(f"{name}/{path}"), opener, size)
        if len(archive) > limits.MAX_ARCHIVE_FILES:
            raise InputError(f"It holds more than the limit of {limits.MAX_ARCHIVE_FILES:,} files.")
    return dict(sorted(archive.items()))


@contextmanager
def open_text(source: Source, encoding: str) -> Iterator[IO[str]]:
    """Every line end reads as LF. A byte that does not fit spoils its row, not the file."""
    encoding = encoding or _encoding_of(source)
    if encoding.lower().replace("-", "").replace("_", "") == "utf8":
        encoding = "utf-8-sig"
    with damage_reported(), source.open() as file:
        try:
            yield io.TextIOWrapper(file, encoding, errors="surrogateescape")
        except UnicodeError:
            raise Damaged(f"This is not {encoding} text. Name its --encoding.") from None


def _encoding_of(source: Source) -> str:
    """Judged by the first bytes that are not ASCII, so one bad byte further on changes nothing."""
    sample = b""
    with suppress(*_DAMAGE), source.open() as file:  # damage is reported when reading gets there
        while file.tell() < 32 * limits.MB and (chunk := file.read1(limits.MB)):  # type: ignore[attr-defined]
            if not chunk.isascii():
                sample = chunk
                sample += file.read(256)
                break
    if not (found := _NOT_ASCII.search(sample)):
        return "utf_8"

    from charset_normalizer import from_bytes

    # Whole words of accented letters are another alphabet, whose rows then ask for --encoding.
    encodings = _ENCODINGS[:2] if re.search(rb"[\xc0-\xff]{5}", sample) else _ENCODINGS
    matches = from_bytes(found[0], cp_isolation=encodings, threshold=math.inf)
    return min((match.encoding for match in matches), key=_ENCODINGS.index, default="utf_8")


def lines_of(text: IO[str]) -> Iterator[str]:
    for line in iter(partial(text.readline, limits.MAX_RECORD + 1), ""):
        if len(line) > limits.MAX_RECORD:
            check_size(len(line), limits.MAX_RECORD, "A line")
        yield line


def start_of(text: IO[str]) -> str:
    """Enough to tell the format by. The text is left at its beginning."""
    head = ""
    with suppress(*_DAMAGE):
        while len(head) < limits.MB // 16 and (more := text.read(1024)):
            head += more
    text.seek(0)
    return head
