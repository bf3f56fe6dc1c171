"""What a figure was computed from, so that it can be cited and repeated."""

import hashlib
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from typing import Any, TypedDict

import orjson

from kwtweet import __version__


class Signature(TypedDict):
    data: str
    settings: dict[str, Any]
    seed: int | None
    versions: dict[str, str]


def data_hash(rows: Iterable[Any]) -> str:
    """A short digest of JSON-like rows, in the order given."""
    digest = hashlib.sha256()
    for row in rows:
        digest.update(orjson.dumps(row, str, orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE))
    return digest.hexdigest()[:16]


def sign(
    data: str, settings: Mapping[str, Any], seed: int | None = None, libraries: Iterable[str] = ()
) -> Signature:
    versions = {"kwtweet": __version__} | {name: version(name) for name in sorted(libraries)}
    return Signature(data=data, settings=dict(settings), seed=seed, versions=versions)


def one_line(signature: Signature) -> str:
    """The signature as it is printed under a table: `data:1f0c…|match:default|seed:0|…`."""
    parts = {
        "data": signature["data"],
        **signature["settings"],
        "seed": signature["seed"],
        **signature["versions"],
    }
    return "|".join(f"{name}:{value}" for name, value in parts.items() if value is not None)
