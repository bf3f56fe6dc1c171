"""Lay out an archive's files, and zip them the same way every time."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from operator import attrgetter

import orjson

from annotation.corpus.readers.key_archive import GOLD, ORIGINS, VOTES
from annotation.corpus.readers.key_names import key_names
from annotation.releases.archive import checksums
from annotation.releases.archive.card import data_card
from annotation.releases.archive.contents import DataSet, Item, folder_name
from annotation.releases.archive.croissant import croissant
from annotation.releases.archive.header import card_header
from kwtweet.stats.folds import FOLDS
from kwtweet.tables import json_lines, table_bytes
from kwtweet.text.languages import LANGUAGES

PRIVATE_NOTICE = "PRIVATE-CONTAINS-POST-TEXT.txt"
_NOTICE = """\
This copy adds the text of {found:,} of its {posts:,} posts, in docsutf8/.

It is for the team's own use. Do not pass it on unless you hold the rights to the texts.
README.md describes the public archive, which has none of them.
"""
_WORTH_DEFLATING = 200  # bytes; a .key file only grows
_QUICK_DEFLATING = 2  # a third of the usual level's time, for a twentieth more bytes


def write_archive(data: DataSet) -> bytes:
    ids = [item.id for item in data.items]
    stems = key_names(ids)
    files = {f"keys/{stems[item.id]}.key": _lines(item.keywords) for item in data.items}
    for fold in range(1, FOLDS + 1):
        files[f"folds/fold-{fold}.txt"] = _lines(i.id for i in data.items if i.fold == fold)
    gold = map(attrgetter(*data.columns), data.items)
    origins = ((item.id, item.network, item.is_model) for item in data.items)
    files |= {
        GOLD: table_bytes(data.columns, gold, "jsonl", versioned=True),
        ORIGINS: table_bytes(("id", "network", "is_model"), origins, "jsonl", versioned=True),
        "ids.txt": _lines(ids),
        "lan.txt": _lines([data.language]),
        "language.txt": _lines([LANGUAGES[data.language].lower()]),
        VOTES: json_lines(_votes(item) for item in data.items if item.answers),
        "README.md": (card_header(data) + data_card(data)).encode(),
    }
    files["croissant.json"] = orjson.dumps(croissant(data, files), option=orjson.OPT_INDENT_2)
    return _zip(folder_name(data.about.name), files)


def with_texts(archive: bytes, texts: Mapping[str, str]) -> bytes:
    """A private copy that adds `docsutf8/`. `texts` has each of its ids, empty where unknown."""
    with zipfile.ZipFile(io.BytesIO(archive)) as source:
        folder = source.namelist()[0].partition("/")[0]
        files = {name.removeprefix(f"{folder}/"): source.read(name) for name in source.namelist()}
    del files[checksums.NAME]
    stems = key_names(texts)
    documents = {
        f"docsutf8/{stems[post]}.txt": text.encode() for post, text in texts.items() if text
    }
    notice = _NOTICE.format(found=len(documents), posts=len(texts))
    return _zip(folder, files | documents | {PRIVATE_NOTICE: notice.encode()})


def _lines(lines: Iterable[str]) -> bytes:
    return "\n".join([*lines, ""]).encode()


def _votes(item: Item) -> dict[str, object]:
    voters = defaultdict(list)
    for annotator, keywords in item.answers.items():
        for keyword in keywords:
            voters[keyword].append(annotator)
    row: dict[str, object] = {
        "id": item.id,
        "annotators": list(item.answers),
        "votes": [
            {"keyword": keyword, "annotators": voters[keyword]} for keyword in sorted(voters)
        ],
        "candidates": item.candidates,
    }
    if item.methods:
        row["methods"] = dict(sorted(item.methods.items()))
    return row


def _zip(folder: str, files: dict[str, bytes]) -> bytes:
    files = files | {checksums.NAME: checksums.checksums(files)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{folder}/{name}")  # dated 1980, whenever it is made
            entry.create_system = 3  # Unix, wherever it is made
            entry.external_attr = 0o100644 << 16
            if len(content) > _WORTH_DEFLATING:
                entry.compress_type = zipfile.ZIP_DEFLATED
            archive.writestr(entry, content, compresslevel=_QUICK_DEFLATING)
    return buffer.getvalue()
