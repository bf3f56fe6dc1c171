"""What the commands that work on a file of posts, gold or labels share."""

from collections import defaultdict
from collections.abc import Sequence

from annotation.corpus.command_options import read_options
from annotation.corpus.readers import ReadOptions
from annotation.corpus.readers.records import Rejected
from kwtweet.commands import KWTweetCommand

_LISTED = 10


class FileCommand(KWTweetCommand):
    def file_options(
        self, columns: Sequence[str] | None, dated: bool = False, **others: object
    ) -> ReadOptions:
        """A bad or ambiguous cell in a column that is not used must not cost its row."""
        unused = ["followers="] if dated else ["followers=", "created_at="]
        return read_options([*unused, *(columns or [])], **others)

    def note_rejected(self, rejected: Sequence[Rejected]) -> None:
        """Each reason once, so that a thousand empty labels do not hide a misspelt one."""
        by_reason = defaultdict(list)
        for row in rejected:
            by_reason[row.reason].append(row)
        groups = list(by_reason.values())
        for first, *others in groups[:_LISTED]:
            alike = f" and {len(others):,} more" if others else ""
            self.note(f"Left out {first.file}, line {first.line}{alike}: {first.reason}")
        if unlisted := sum(map(len, groups[_LISTED:])):
            self.note(f"… and {unlisted:,} more.")
