"""Small files, made in memory."""

import io
import json
import zipfile

import openpyxl

from annotation.corpus.readers import ReadOptions, Source, read_posts

ID, OTHER_ID = "1028060000000000123", "1028060000000000456"


def source(content, name="posts.csv"):
    if isinstance(content, list | dict):
        content, name = json.dumps(content), "posts.json"
    return Source.of_bytes(name, content.encode() if isinstance(content, str) else content)


def read(content, name="posts.csv", reader=read_posts, **options):
    """The records, and the line and reason of each rejected row."""
    reading = reader(source(content, name), ReadOptions(**options))
    return list(reading), [(row.line, row.reason) for row in reading.rejected]


def posts(content, name="posts.csv", **options):
    records, rejected = read(content, name, **options)
    assert rejected == []
    return records


def zipped(entries):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()
