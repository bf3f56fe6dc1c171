"""`SHA256SUMS`, in the form that `sha256sum --check` reads."""

import hashlib
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass

from annotation.corpus.readers.rows import Damaged
from annotation.corpus.readers.sources import (
    Archive,
    Source,
    damage_reported,
    lines_of,
    open_text,
    zip_entries,
)
from kwtweet.errors import InputError

NAME = "SHA256SUMS"
_LINE = re.compile(r"([0-9a-f]{64}) [ *](.+)\n?")


@dataclass(frozen=True)
class Verdict:
    sha256: str  # of the whole archive
    files: int
    faults: list[str]


def checksums(files: Mapping[str, bytes]) -> bytes:
    lines = (f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    return "".join(lines).encode()


def verify(source: Source) -> Verdict:
    """Compare each file of a zip with the archive's own list."""
    try:
        if source.head(2) != b"PK":
            raise InputError("This is not a zip file.")
        with zip_entries(source) as archive:
            listed = _take_list(archive)
            faults = [f"Missing: {path}" for path in listed if path not in archive]
            for path, entry in archive.items():
                if path not in listed:
                    faults.append(f"Not listed: {path}")
                elif _digest(entry) != listed[path]:
                    faults.append(f"Changed: {path}")
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from None
    return Verdict(_digest(source), len(listed), faults)


def _take_list(archive: Archive) -> dict[str, str]:
    paths = [path for path in archive if posixpath.basename(path) == NAME]
    if len(paths) != 1:
        count = "more than one" if paths else "no"
        raise InputError(f"It has {count} {NAME} file, so it cannot be verified.")
    folder, listed = paths[0].removesuffix(NAME), {}
    with open_text(archive.pop(paths[0]), "utf-8") as text:
        for number, line in enumerate(lines_of(text), 1):
            if match := _LINE.fullmatch(line):
                listed[folder + match[2].encode(errors="replace").decode()] = match[1]
            elif line.strip():
                raise InputError(f"Line {number} of {NAME} is not a checksum and a file name.")
    if not listed:
        raise InputError(f"Its {NAME} file is empty.")
    return listed


def _digest(source: Source) -> str:
    """Empty if the zip's own check finds the file damaged."""
    digest = hashlib.sha256()
    try:
        with damage_reported(), source.open() as file:
            while block := file.read(1 << 20):
                digest.update(block)
    except Damaged:
        return ""
    return digest.hexdigest()
