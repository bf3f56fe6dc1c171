"""What the commands that work on a file of posts, gold or labels share."""

from collections.abc import Sequence

from annotation.corpus.command_options import read_options
from annotation.corpus.commands import ReadingCommand
from annotation.corpus.readers import ReadOptions


class FileCommand(ReadingCommand):
    def file_options(
        self, columns: Sequence[str] | None, dated: bool = False, **others: object
    ) -> ReadOptions:
        """A bad or ambiguous cell in a column that is not used must not cost its row."""
        unused = ["followers="] if dated else ["followers=", "created_at="]
        return read_options([*unused, *(columns or [])], **others)
