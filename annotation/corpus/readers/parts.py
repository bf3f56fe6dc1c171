"""Work out what a file is, and hand it to the reader of that format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from annotation.corpus.readers import limits, sources
from annotation.corpus.readers.columns import Kind
from annotation.corpus.readers.delimited import text_rows
from annotation.corpus.readers.encoding import NotText
from annotation.corpus.readers.json_rows import JsonRows
from annotation.corpus.readers.json_values import Values, is_json, json_values
from annotation.corpus.readers.key_archive import is_key_archive, key_parts
from annotation.corpus.readers.options import ReadOptions
from annotation.corpus.readers.parquet import parquet_values
from annotation.corpus.readers.rows import Layout, NumberedRows, Part
from annotation.corpus.readers.sources import Archive, Source
from annotation.corpus.readers.workbook import is_workbook, workbook_parts
from annotation.corpus.readers.x_archive import is_x_archive, x_archive_parts
from kwtweet.errors import InputError

_DATA_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".zip"}
_NOTES = re.compile(r"(?i)(?:.*/)?(?:readme|licen[cs]e)[^/]*")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_PARQUET = b"PAR1\x15"
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as xlsx or CSV",
    b"%PDF-": "a PDF. Save the posts as CSV or plain text",
    b"BZh91AY": "packed with bzip2. Unpack it first",
    b"\xfd7zXZ": "packed with xz. Unpack it first",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it first",
    b"<!DOCTYPE": "a web page. Download the file itself",
    b"<!doctype": "a web page. Download the file itself",
    b"<?xml": "XML. Save the posts as CSV or JSON Lines",
}


@dataclass
class Opener:
    kind: Kind
    options: ReadOptions
    layout: Layout

    def parts(self, source: Source | Path, depth: int = 0) -> Iterator[Part]:
        if isinstance(source, Path):
            yield from self._in_archive(sources.folder_entries(source), depth)
            return
        magic = source.head(16)
        is_packed = magic.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06"))
        if is_packed and depth > limits.MAX_ARCHIVE_DEPTH - (source.suffix != ".xlsx"):
            raise InputError(f"Archives are nested deeper than {limits.MAX_ARCHIVE_DEPTH}.")
        if is_packed or magic.startswith(_PARQUET):
            source = source.measured()
        if is_packed and magic.startswith(b"PK"):
            with sources.zip_entries(source) as archive:
                if is_workbook(archive):
                    yield from workbook_parts(source, archive, self.kind, self.options, self.layout)
                else:
                    yield from self._in_archive(archive, depth + 1)
            return
        sources.check_size(source.size)
        for start, what in _OTHER_FORMATS.items():
            if magic.startswith(start):
                raise InputError(f"This is {what}.")
        if is_packed:
            yield from self.parts(sources.gunzipped(source), depth + 1)
        elif magic.startswith(_PARQUET):
            yield Part(source.name, lambda: self._json_rows(parquet_values(source), "Parquet"))
        else:
            yield Part(source.name, partial(self._text_rows, source))

    def _in_archive(self, archive: Archive, depth: int) -> Iterator[Part]:
        if is_key_archive(archive):
            yield from key_parts(archive, self.options, self.layout)
        elif is_x_archive(archive):
            yield from x_archive_parts(archive, self.layout)
        elif "[Content_Types].xml" in archive or "mimetype" in archive:
            raise InputError("This kind of document cannot be read. Save it as xlsx or CSV.")
        else:
            files = {path: each for path, each in archive.items() if not _NOTES.fullmatch(path)}
            # Beside its outbox, a Mastodon archive holds likes and bookmarks.
            outbox = [each for path, each in files.items() if path.endswith("outbox.json")]
            data = [each for each in files.values() if each.suffix in _DATA_SUFFIXES]
            texts = [each for each in files.values() if each.suffix == ".txt"]
            for source in outbox or data or texts:
                yield from self.parts(source, depth)

    def _text_rows(self, source: Source) -> NumberedRows:
        with sources.open_text(source, self.options.encoding) as text:
            head = sources.start_of(text, source.lookahead)
            if len(_CONTROL.findall(head)) > 2 + len(head) / 50:
                raise NotText(source.head(4096))
            if not head.strip():
                return
            rows: NumberedRows
            if is_json(head, source.suffix) and not self.options.plain_text:
                rows = self._json_rows(json_values(text, head), "JSON")
            else:
                lines = sources.lines_of(text)
                rows = text_rows(lines, head, source.suffix, self.kind, self.options, self.layout)
            if self.kind.needs != "keywords":
                yield from rows
                return
            owner = PurePosixPath(source.name.removesuffix(".gz")).stem
            for line, row in rows:  # doccano names each file after its annotator
                yield line, row | {"file_owner": owner} if "is_doccano" in row else row

    def _json_rows(self, values: Values, name: str) -> NumberedRows:
        self.layout.format = name
        to_rows = JsonRows(self.kind, self.options, self.layout).rows
        return ((line, row) for line, value in values for row in to_rows(value))
