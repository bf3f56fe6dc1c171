"""What a user can say about a file that does not speak for itself."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from annotation.corpus.readers.columns import FIELDS
from kwtweet.errors import InputError, unknown

DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True)
class ReadOptions:
    # Field → column name or number. An empty name leaves the field out.
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str = ""
    date_order: str = ""
    timezone: str = ""  # of times that name none
    keyword_separator: str = ""
    annotator: str = ""  # of answers that name none
    no_header: bool = False
    plain_text: bool = False

    def __post_init__(self) -> None:
        for name in self.columns:
            if name not in FIELDS:
                raise InputError(unknown("field", name, FIELDS))
        if self.date_order and self.date_order not in DATE_ORDERS:
            raise InputError(unknown("date order", self.date_order, DATE_ORDERS))
        try:
            codecs.decode(b"", self.encoding or "utf-8") + ""
        except (LookupError, TypeError, ValueError):
            raise InputError(f"Unknown encoding {self.encoding!r}. Try one like cp1251.") from None
        try:
            if self.timezone:
                ZoneInfo(self.timezone)
        except (LookupError, OSError, ValueError):
            raise InputError(
                f"Unknown time zone {self.timezone!r}. Try one like Europe/Lisbon."
            ) from None
