"""Uploads and exports, kept for a day. They hold posts' texts, so removing one purges them."""

import io
from datetime import timedelta
from typing import IO, Any

from django.db.models import QuerySet
from django.utils import timezone

from annotation.corpus.models import FileChunk, StoredFile
from annotation.corpus.readers import Source
from annotation.corpus.readers.limits import MB
from annotation.corpus.readers.values import read_name
from annotation.projects.models import Project
from kwtweet.batching import throttled
from kwtweet.errors import NotFound

CHUNK = MB
MAX_UPLOAD = 1000 * MB
KEPT_FOR = timedelta(days=1)
GONE = (
    "The file is no longer here: files are deleted after a day, and whenever a post's text is "
    "removed. Start again."
)


def keep_file(project: Project, name: str, content: IO[bytes]) -> StoredFile:
    _discard_old()
    stored = project.stored_files.create(name=read_name(name[-200:], "file's name"))
    for number, chunk in enumerate(throttled(iter(lambda: content.read(CHUNK), b""))):
        stored.chunks.create(number=number, content=chunk)
        stored.size += len(chunk)
    project.stored_files.filter(pk=stored.pk).update(size=stored.size)
    return stored


def find_file(project: Project, pk: int) -> StoredFile:
    _discard_old()
    if stored := project.stored_files.filter(pk=pk).first():
        return stored
    raise NotFound(GONE)


def source_of(stored: StoredFile) -> Source:
    return Source(stored.name, lambda: io.BufferedReader(_Chunks(stored), CHUNK), stored.size)


def discard(files: QuerySet[StoredFile]) -> None:
    chunks = list(FileChunk.objects.filter(file__in=files).values_list("pk", flat=True))
    for chunk in throttled(chunks):
        FileChunk.objects.filter(pk=chunk).delete()
    files.delete()


def _discard_old() -> None:
    old = StoredFile.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    if old.exists():
        discard(old)


class _Chunks(io.RawIOBase):
    def __init__(self, stored: StoredFile) -> None:
        self.stored = stored
        self.position = 0
        self.number, self.content = -1, b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = (0, self.position, self.stored.size)[whence] + offset
        if position < 0:
            raise OSError("Seek before the start of the file")
        self.position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self.position >= self.stored.size:
            return 0
        number, start = divmod(self.position, CHUNK)
        if number != self.number:
            if not (chunk := self.stored.chunks.filter(number=number).first()):
                raise NotFound(GONE)
            self.number, self.content = number, bytes(chunk.content)
        piece = self.content[start : start + len(buffer)]
        buffer[: len(piece)] = piece
        self.position += len(piece)
        return len(piece)
