import json

from annotation.corpus.readers import Source
from annotation.tagging.importing import import_answers
from tests.support.rows import add_posts


def imported(project, *rows):
    lines = (json.dumps({"id": "1", "annotator": "ann", "keywords": ["pier"]} | r) for r in rows)
    return import_answers(project, [Source.of_bytes("answers.jsonl", "\n".join(lines).encode())])


def test_a_duplicate_row_may_bring_the_text(project):
    report = imported(project, {}, {"text": "At the pier"})
    assert (report.imported, report.duplicates) == (1, 1)
    assert project.posts.get().text == "At the pier"


def test_importing_again_with_texts_gives_them_to_the_posts(project):
    add_posts(project, [""])
    imported(project, {})
    assert imported(project, {"text": "At the pier"}).duplicates == 1
    assert project.posts.get().text == "At the pier"


def test_answers_to_two_texts_under_one_id_are_not_pooled(project):
    add_posts(project, [""])
    report = imported(project, {"text": "At the pier"}, {"annotator": "bo", "text": "At sea"})
    assert (report.imported, [row.line for row in report.rejected]) == (1, [2])
    assert project.posts.get().text == "At the pier"
