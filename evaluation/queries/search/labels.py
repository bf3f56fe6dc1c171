"""One label for each post of a file."""

from collections import defaultdict
from collections.abc import Iterable

from annotation.corpus.readers.ids import derive_id
from annotation.corpus.readers.records import LabelRecord


def one_label_each(labels: Iterable[LabelRecord]) -> tuple[list[LabelRecord], int]:
    """Rows with the same id and text are votes on one post. Also returns the number of ties.

    In a file without ids, each row is a post.
    """
    votes: dict[object, list[LabelRecord]] = defaultdict(list)
    for place, label in enumerate(labels):
        post = label.post
        has_id = post.id != derive_id(post.text, post.author, post.created_at)
        votes[(post.id, post.text) if has_id else place].append(label)
    margins = [sum(1 if row.is_relevant else -1 for row in rows) for rows in votes.values()]
    decided = [
        LabelRecord(rows[0].post, margin > 0, rows[0].weight)
        for rows, margin in zip(votes.values(), margins, strict=True)
        if margin
    ]
    return decided, margins.count(0)
