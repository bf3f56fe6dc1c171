"""`keys/<id>.key` with one keyword a line, and the texts in `docsutf8/<id>.txt`."""

import posixpath
from contextlib import suppress
from functools import partial

from annotation.corpus.readers.key_names import id_from_key_name
from annotation.corpus.readers.limits import MAX_TEXT
from annotation.corpus.readers.options import ReadOptions
from annotation.corpus.readers.rows import Damaged, Layout, NumberedRows, Part, Row
from annotation.corpus.readers.sources import Archive, Source, open_text
from kwtweet.errors import InputError
from kwtweet.text.languages import language_code


def is_key_archive(archive: Archive) -> bool:
    return any(path.lower().endswith(".key") for path in archive)


def key_parts(archive: Archive, options: ReadOptions, layout: Layout) -> list[Part]:
    layout.format = ".key archive"
    keys = [path for path in archive if path.lower().endswith(".key")]
    for name in ("language.txt", "lan.txt"):
        if source := archive.get(_beside(keys[0], name)) or archive.get(name):
            with suppress(InputError):
                layout.language = layout.language or language_code(_content(source, options))
    return [Part(archive[path].name, partial(_rows, archive, path, options)) for path in keys]


def _rows(archive: Archive, path: str, options: ReadOptions) -> NumberedRows:
    name = posixpath.basename(path)[: -len(".key")]
    text = archive.get(_beside(path, f"docsutf8/{name}.txt")) or archive.get(f"{path[:-4]}.txt")
    row: Row = {"id": id_from_key_name(name), "is_exact_id": True}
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
