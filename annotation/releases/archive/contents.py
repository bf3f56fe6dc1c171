"""What an archive is made from."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

import regex

from kwtweet.errors import InputError, unknown

FORMAT = 1
FOLD_SEED = 0
MAX_NAME = 100
MAX_CREATORS = 300
MAX_DESCRIPTION = 5000
LICENCES = {
    "CC-BY-4.0": "https://creativecommons.org/licenses/by/4.0/",
    "CC-BY-SA-4.0": "https://creativecommons.org/licenses/by-sa/4.0/",
    "CC-BY-NC-4.0": "https://creativecommons.org/licenses/by-nc/4.0/",
    "CC0-1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "ODC-By-1.0": "https://opendatacommons.org/licenses/by/1-0/",
}


@dataclass(slots=True)
class Item:
    id: str
    keywords: list[str]
    network: str = ""
    is_model: bool = False
    # Each pseudonym's raw answer, normalised. Imported gold has none.
    answers: dict[str, list[str]] = field(default_factory=dict)
    candidates: int | None = None  # its rows in the candidates universe


@dataclass(frozen=True)
class About:
    """What the admin says of a release."""

    name: str
    description: str = ""
    creators: str = ""  # separated by semicolons
    licence: str = ""

    def __post_init__(self) -> None:
        if not self.name:
            raise InputError("A release needs a name.")
        for what, text, most in [
            ("name", self.name, MAX_NAME),
            ("list of creators", self.creators, MAX_CREATORS),
        ]:
            if len(text) > most or regex.search(r"[\p{Cc}\p{Cs}]", text):
                raise InputError(f"A release's {what} is one line of at most {most} characters.")
        if len(self.description) > MAX_DESCRIPTION or regex.search(r"[\0\p{Cs}]", self.description):
            raise InputError(f"A description is text of at most {MAX_DESCRIPTION:,} characters.")
        if self.licence and self.licence not in LICENCES:
            raise InputError(unknown("licence", self.licence, LICENCES))

    @property
    def authors(self) -> list[str]:
        return [name.strip() for name in self.creators.split(";") if name.strip()]


@dataclass(frozen=True)
class DataSet:
    about: About
    created: date
    language: str
    items: list[Item]
    rule: str
    summary: dict[str, Any]
    agreement: dict[str, Any] | None
    guidelines: dict[int, str]  # the versions that its answers were given under
    data_hash: str


def folder_name(name: str) -> str:
    """A release's name as every file system can hold it."""
    return regex.sub(r"[^\w.-]+", "-", name)[:60].strip(".-") or "release"
