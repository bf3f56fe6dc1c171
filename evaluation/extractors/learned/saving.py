"""A model as a JSON file of numbers. Loading one runs no code, and it holds no readable text."""

from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from evaluation.extractors.learned.counts import Counts
from evaluation.extractors.learned.features import COLUMNS
from evaluation.extractors.learned.model import Model
from evaluation.extractors.learned.network import Network
from evaluation.extractors.tweet.words import Column
from kwtweet import __version__
from kwtweet.errors import InputError
from kwtweet.text.languages import LANGUAGES

# Weights mean nothing beside other features, so any change to those needs a new version.
FORMAT = 1
_KEYS, _COUNTS, _WEIGHTS = "<u8", "<u4", "<f4"
_LARGEST_WEIGHT = 1e6  # far above any that training gives, and far below an overflow
_MOST_UNITS = 4096


class _Header(BaseModel):
    format: Literal["kwtweet-model"]
    version: int


class _File(_Header):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    saved_by: str
    language: str
    other_languages: tuple[str, ...] = ()
    max_words: int = Field(ge=1, le=100)
    posts: int = Field(ge=1, lt=2**31)
    keys: bytes
    seen: bytes
    chosen: bytes
    hidden: bytes
    output: bytes


def save(model: Model) -> bytes:
    """The same model is always the same bytes."""
    file = _File(
        format="kwtweet-model",
        version=FORMAT,
        saved_by=f"kwtweet {__version__}",
        language=model.language,
        other_languages=model.other_languages,
        max_words=model.max_words,
        posts=model.posts,
        keys=model.counts.keys.astype(_KEYS).tobytes(),
        seen=model.counts.seen.astype(_COUNTS).tobytes(),
        chosen=model.counts.chosen.astype(_COUNTS).tobytes(),
        hidden=model.network.hidden.astype(_WEIGHTS).tobytes(),
        output=model.network.output.astype(_WEIGHTS).tobytes(),
    )
    return file.model_dump_json(indent=1).encode()


def load(saved: bytes) -> Model:
    saved = saved.removeprefix(b"\xef\xbb\xbf")  # an editor's byte-order mark
    try:
        version = _Header.model_validate_json(saved).version
    except ValidationError:
        raise InputError(
            "This is not a whole model file, as `kwtweet train` and the Models page save them."
        ) from None
    if version != FORMAT:
        raise InputError(
            f"This model is in format {version}, and KWTweet {__version__} reads format {FORMAT}. "
            "Upgrade, or train it again."
        )
    try:
        file = _File.model_validate_json(saved)
    except ValidationError as error:
        raise _damaged(error.errors()[0]["loc"][0]) from None
    if not {file.language, *file.other_languages} <= LANGUAGES.keys():
        raise _damaged("language")
    return Model(
        file.language,
        file.max_words,
        file.posts,
        _counts(file),
        _network(file),
        file.other_languages,
    )


def _counts(file: _File) -> Counts:
    keys = _array(file, "keys", _KEYS)
    if (keys[1:] <= keys[:-1]).any():
        raise _damaged("keys")
    seen, chosen = (_array(file, name, _COUNTS, len(keys)) for name in ("seen", "chosen"))
    if (chosen > seen).any():
        raise _damaged("chosen")
    return Counts(keys, seen.astype(int), chosen.astype(int))


def _network(file: _File) -> Network:
    output = _array(file, "output", _WEIGHTS)
    if not 1 <= (units := len(output) - 1) <= _MOST_UNITS:
        raise _damaged("output")
    hidden = _array(file, "hidden", _WEIGHTS, (COLUMNS + 1) * units)
    for name, weights in (("hidden", hidden), ("output", output)):
        if not (abs(weights) < _LARGEST_WEIGHT).all():
            raise _damaged(name)
    return Network(hidden.reshape(-1, units), output)


def _array(file: _File, name: str, dtype: str, length: int | None = None) -> Column:
    content = getattr(file, name)
    found, spare = divmod(len(content), np.dtype(dtype).itemsize)
    if spare or not found or length not in (None, found):
        raise _damaged(name)
    return np.frombuffer(content, dtype)


def _damaged(field: Any) -> InputError:
    return InputError(f"This model file is damaged: its field {field!r} is missing or wrong.")
