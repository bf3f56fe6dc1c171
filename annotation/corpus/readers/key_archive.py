"""`keys/<id>.key` with one keyword a line, and the texts in `docsutf8/<id>.txt`."""

import posixpath
from contextlib import suppress
from functools import partial

from annotation.corpus.readers.json_values import json_values
from annotation.corpus.readers.key_names import id_from_key_name
from annotation.corpus.readers.limits import MAX_TEXT
from annotation.corpus.readers.options import ReadOptions
from annotation.corpus.readers.rows import Damaged, Layout, NumberedRows, Part, Row, dig
from annotation.corpus.readers.sources import Archive, Source, open_text
from kwtweet.errors import InputError
from kwtweet.tables import VERSION_COLUMN
from kwtweet.text.languages import language_code

# In our own archives: what a `.key` file cannot say of its post.
ORIGINS = "origins.jsonl"


def is_key_archive(archive: Archive) -> bool:
    return any(path.lower().endswith(".key") for path in archive)


def key_parts(archive: Archive, options: ReadOptions, layout: Layout) -> list[Part]:
    layout.format = ".key archive"
    keys = [path for path in archive if path.lower().endswith(".key")]
    for name in ("language.txt", "lan.txt"):
        if source := archive.get(_beside(keys[0], name)) or archive.get(name):
            with suppress(InputError):
                layout.language = layout.language or language_code(_content(source, options))
    files = {_beside(path, ORIGINS) for path in keys}
    origins = {file: _origins(archive[file]) if file in archive else {} for file in files}
    return [
        Part(
            archive[path].name,
            partial(_rows, archive, path, origins[_beside(path, ORIGINS)], options),
        )
        for path in keys
    ]


def _origins(source: Source) -> dict[str, Row]:
    origins = {}
    with open_text(source, "utf-8") as text:
        for line, value in json_values(text, "{}"):
            if not isinstance(dig(value, "id"), str):
                raise InputError(f"Line {line} of {ORIGINS} is damaged. Download it again.")
            origins[value["id"]] = {
                "network": value.get("network"),
                "is_model": value.get("is_model"),
                "version": value.get(VERSION_COLUMN),
            }
    return origins


def _rows(
    archive: Archive, path: str, origins: dict[str, Row], options: ReadOptions
) -> NumberedRows:
    name = posixpath.basename(path)[: -len(".key")]
    text = archive.get(_beside(path, f"docsutf8/{name}.txt")) or archive.get(f"{path[:-4]}.txt")
    row: Row = {"id": id_from_key_name(name), "is_exact_id": True}
    row |= origins.get(row["id"], {})
    try:
        lines = _content(archive[path], options).split("\n")
        row["keywords"] = [line.replace("\t", " ") for line in lines]
        if text:
            row["text"] = _content(text, options)
    except Damaged as error:
        row = {"problem": str(error)}
    yield 1, row


def _beside(key: str, name: str) -> str:
    """A path that starts from the folder that holds `keys/`."""
    return posixpath.join(posixpath.dirname(posixpath.dirname(key)), name)


def _content(source: Source, options: ReadOptions) -> str:
    if source.size > 4 * MAX_TEXT:
        raise Damaged(f"{source.name} is longer than the limit of {MAX_TEXT:,} characters.")
    with open_text(
        Source.of_bytes(source.name, source.head(source.size)), options.encoding
    ) as text:
        return text.read()
