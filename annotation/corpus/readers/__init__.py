"""Read users' files as they are. No Django.

Each function takes a path (a file, a folder, or `-`) or a `Source`, and works out the format.
"""

from annotation.corpus.readers import columns
from annotation.corpus.readers.cells import Cells
from annotation.corpus.readers.key_names import id_from_key_name, key_names
from annotation.corpus.readers.options import ReadOptions
from annotation.corpus.readers.reading import File, Reading
from annotation.corpus.readers.records import (
    AnswerRecord,
    GoldSet,
    KeywordRecord,
    LabelRecord,
    PostRecord,
    Rejected,
)
from annotation.corpus.readers.sources import Source

__all__ = [
    "ReadOptions", "Reading", "Source", "id_from_key_name", "key_names", "read_answers",
    "read_gold", "read_labels", "read_posts", "read_predictions",
]  # fmt: skip


def read_posts(file: File, options: ReadOptions | None = None) -> Reading[PostRecord]:
    return Reading(file, options, columns.POSTS, Cells.post)


def read_answers(file: File, options: ReadOptions | None = None) -> Reading[AnswerRecord]:
    return Reading(file, options, columns.ANSWERS, Cells.answer)


def read_labels(file: File, options: ReadOptions | None = None) -> Reading[LabelRecord]:
    return Reading(file, options, columns.LABELS, Cells.label)


def read_gold(file: File, options: ReadOptions | None = None) -> GoldSet:
    """One record for each post: the keywords of rows that share an id are joined, in order."""
    reading = Reading(file, options, columns.KEYWORDS, Cells.keywords)
    records: dict[str, KeywordRecord] = {}
    for record in reading:
        first = records.setdefault(record.post.id, record)
        if first is record:
            continue
        if record.post.text and first.post.text not in ("", record.post.text):
            reason = f"Line {first.post.line} has the same id with another text."
            reading.rejected.append(Rejected(record.post.file, record.post.line, reason))
        else:
            first.post.text = first.post.text or record.post.text
            first.is_model |= record.is_model
            first.keywords += [each for each in record.keywords if each not in first.keywords]
    return GoldSet(list(records.values()), reading.layout.language, reading.rejected)


def read_predictions(file: File, options: ReadOptions | None = None) -> GoldSet:
    """A method's keywords, best first. They come in the same files as gold, scores or not."""
    return read_gold(file, options)
