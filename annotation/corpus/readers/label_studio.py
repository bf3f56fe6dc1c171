"""Answers in a Label Studio export: its text areas and marked spans are the keywords."""

from collections.abc import Iterator
from typing import Any

from annotation.corpus.readers.rows import UNLABELLED, Row, dig


def answers(task: dict[str, Any], post: Row) -> Iterator[Row]:
    given = [each for each in task["annotations"] if not each.get("was_cancelled")]
    if not given:
        yield UNLABELLED
    for annotation in given:
        person = annotation.get("completed_by")
        if isinstance(person, dict):
            person = person.get("email") or person.get("id")
        keywords = []
        for result in annotation["result"]:
            typed = dig(result, "value", "text")
            if isinstance(typed, list):
                keywords += typed
            elif typed or dig(result, "value", "end"):
                keywords.append(result["value"])
        if annotation["result"] and not keywords:
            yield {"problem": "The annotation holds no text area and no marked span."}
        else:
            yield post | {"annotator": person, "keywords": keywords}
