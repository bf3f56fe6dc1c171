"""Declare a set of options once, as a dataclass. No Django.

`options_form` gives a page its fields, `FormSerializer` a call its body, and `takes_options` a
command its flags. All of them, and Python callers, get their checks from the dataclass.
"""

import dataclasses
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import MISSING, dataclass
from enum import Enum
from functools import cache
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Generic, Self, TypeVar, get_args, get_origin

from kwtweet.errors import InputError, unknown

Kind = TypeVar("Kind", bound="Options")


def option(default: Any = MISSING, label: str = "", help: str = "", **details: Any) -> Any:
    """A field that users can set. `details` are the other attributes of `Option`.

    Annotate it as a bool, int, float, str or enum, perhaps `| None`, or as a sequence of strings.
    """
    metadata = {"option": {"default": default, "label": label, "help": help, **details}}
    if isinstance(default, dict):
        return dataclasses.field(default_factory=default.copy, metadata=metadata)
    return dataclasses.field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Option:
    attribute: str
    name: str  # on pages, in the API and as a flag
    type: type
    allows_none: bool
    default: Any
    label: str
    help: str
    between: tuple[float, float] | None = None
    max_length: int | None = None
    choices: Mapping[Any, str] | None = None  # their labels; an enum needs none
    is_trimmed: bool = True  # of white space, on pages and in the API
    flags: Sequence[str] = ()  # in place of --name
    metavar: str | None = None

    @property
    def is_required(self) -> bool:
        return self.default is MISSING

    @property
    def labelled_choices(self) -> Mapping[Any, str]:
        members = self.type if issubclass(self.type, Enum) else ()
        return self.choices or {each: each.value.capitalize() for each in members}

    def checked(self, value: Any) -> Any:
        if value is None and self.allows_none:
            return None
        if choices := self.labelled_choices:
            for choice in choices:
                if str(choice).lower() == str(value).lower():
                    return choice
            raise InputError(unknown(self.name.replace("_", " "), value, filter(None, choices)))
        if self.between:
            least, most = self.between
            kind, noun = (Integral, "a whole number") if self.type is int else (Real, "a number")
            if not (isinstance(value, kind) and least <= self.type(value) <= most):
                raise InputError(
                    f"{self.name} must be {noun} from {least:,} to {most:,}, not {value!r}."
                )
            return self.type(value)
        if self.max_length and len(value) > self.max_length:
            raise InputError(f"{self.name} has at most {self.max_length:,} characters.")
        return value


def refuse_unknown(names: Iterable[str], known: Collection[str]) -> None:
    """A misspelt field must not pass for one that was left out."""
    for name in names:
        if name not in known:
            raise InputError(unknown("field", name, known))


class Options:
    """The base of such dataclasses. A field that is not an `option` is for code alone."""

    def __post_init__(self) -> None:
        for each in self.all():
            object.__setattr__(self, each.attribute, each.checked(getattr(self, each.attribute)))

    @classmethod
    def only(cls, *names: str) -> "OptionSet[Self]":
        declared = {each.name: each for each in cls.all()}
        return OptionSet(cls, tuple(declared[name] for name in names))

    @classmethod
    def all(cls, *, but: Sequence[str] = ()) -> "OptionSet[Self]":
        return OptionSet(cls, tuple(each for each in _declared(cls) if each.name not in but))  # type: ignore[arg-type]


@dataclass(frozen=True)
class OptionSet(Generic[Kind]):
    """The options of one dataclass that a page, call or command offers."""

    kind: type[Kind]
    options: tuple[Option, ...]

    def __iter__(self) -> Iterator[Option]:
        return iter(self.options)

    def given(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The dataclass's arguments among these values. A blank one is left to its default."""
        found = ((each, values.get(each.name)) for each in self)
        return {each.attribute: value for each, value in found if value not in (None, "", [], ())}

    def build(self, values: Mapping[str, Any], **others: Any) -> Kind:
        return self.kind(**others | self.given(values))


@cache
def _declared(kind: Any) -> list[Option]:
    options = []
    for field in dataclasses.fields(kind):
        if said := field.metadata.get("option"):
            kinds = get_args(field.type) if isinstance(field.type, UnionType) else (field.type,)
            plain: Any = list if get_origin(kinds[0]) else kinds[0]
            facts = {"name": field.name, "type": plain, "allows_none": NoneType in kinds}
            options.append(Option(field.name, **facts | said))
    return options
