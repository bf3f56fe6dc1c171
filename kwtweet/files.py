"""Write users' files whole or not at all, so that a failure leaves the earlier file as it was."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO

from kwtweet.errors import InputError


@contextmanager
def scratch_file(folder: Path, mode: int) -> Iterator[Path]:
    delete_abandoned_drafts(folder)
    path = folder / f".{secrets.token_hex(4)}.kwtweet-{os.getpid()}.draft"
    try:
        path.touch(mode)
        yield path
    finally:
        path.unlink(missing_ok=True)


@contextmanager
def draft_of(target: Path, mode: int = 0o666) -> Iterator[Path]:
    """An empty file beside the target, which takes its place if the block ends well."""
    real = target.resolve()  # a link keeps pointing at the file
    try:
        with scratch_file(real.parent, mode) as draft:
            if real.exists():
                shutil.copymode(real, draft)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(real)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror or error}.") from error


@contextmanager
def replacing(target: Path) -> Iterator[IO[bytes]]:
    is_device = target.exists() and not target.is_file()  # such as /dev/stdout, or a pipe
    with ExitStack() as stack:
        path = target if is_device else stack.enter_context(draft_of(target))
        yield stack.enter_context(path.open("wb"))


def write_file(target: Path, content: bytes) -> None:
    with replacing(target) as file:
        file.write(content)


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """A few files that belong together: none is replaced until all are written."""
    with ExitStack() as stack:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(draft_of(folder / name)).write_bytes(content)


@cache
def delete_abandoned_drafts(folder: Path) -> None:
    """A process that is killed cannot delete its draft, so the next to write there does."""
    for draft in folder.glob(".*.kwtweet-*.draft*"):
        import psutil  # slow to import, and seldom needed

        writer = re.search(r"kwtweet-(\d+)", draft.name)
        if writer and not psutil.pid_exists(int(writer[1])):
            with suppress(OSError):  # it may be another user's
                draft.unlink()
