"""What stays together in one fold of a cross-validation."""

from enum import StrEnum


class FoldsBy(StrEnum):
    POST = "post"
    AUTHOR = "author"
