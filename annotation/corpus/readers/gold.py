"""Join the rows that a file of gold, answers or predictions has for each post."""

from annotation.corpus.readers.reading import Reading
from annotation.corpus.readers.records import GoldSet, KeywordRecord, Rejected
from annotation.corpus.readers.values import same_text


def joined(reading: Reading[KeywordRecord]) -> GoldSet:
    records: dict[str, KeywordRecord] = {}
    for record in reading:
        first = records.setdefault(record.post.id, record)
        if first is record:
            continue
        if (
            record.post.text
            and first.post.text
            and not same_text(first.post.text, record.post.text)
        ):
            reason = f"Line {first.post.line} has the same id with another text."
            reading.rejected.append(Rejected(record.post.file, record.post.line, reason))
            continue
        first.post.text = first.post.text or record.post.text
        first.is_model |= record.is_model
        first.columns = record.columns | first.columns
        _extend(first.keywords, record.keywords)
        for annotator, keywords in record.answers.items():
            _extend(first.answers.setdefault(annotator, []), keywords)
    return GoldSet(
        list(records.values()),
        reading.options.language or reading.layout.language,
        reading.rejected,
        dict(reading.left_out),
        {reading.name: reading.layout.format},
        reading.columns,
    )


def _extend(keywords: list[str], more: list[str]) -> None:
    keywords += [each for each in more if each not in keywords]
