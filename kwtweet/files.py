"""Write users' files whole or not at all, so that a failure leaves the earlier file as it was."""

import glob
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from kwtweet.errors import InputError


@contextmanager
def draft_of(target: Path, mode: int = 0o666) -> Iterator[Path]:
    """An empty file beside the target, which takes its place if the block ends well."""
    real = target.resolve()  # a link keeps pointing at the file
    stem = f".{real.name[:50]}"
    draft = real.with_name(f"{stem}.{os.getpid()}-{hash(real.name) % 16**8:x}.draft")
    try:
        _delete_abandoned(real.parent, stem)
        draft.touch(mode)
        try:
            if real.exists():
                shutil.copymode(real, draft)
            with draft.open("rb+") as file:
                yield draft
                os.fsync(file.fileno())
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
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


def _delete_abandoned(folder: Path, stem: str) -> None:
    """A process that is killed cannot delete its draft, so the next one to write the file does."""
    for draft in folder.glob(f"{glob.escape(stem)}.*.draft*"):
        if not draft.name.startswith(f"{stem}.{os.getpid()}-"):
            draft.unlink(missing_ok=True)
