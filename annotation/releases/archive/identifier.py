"""The one identifier of a set of gold, on its card, in its citation and in every report."""

from collections.abc import Iterable

from kwtweet.signature import data_hash


def gold_id(gold: Iterable[tuple[str, Iterable[str]]]) -> str:
    """From each post's id and keywords alone, whatever their order, file format or texts."""
    return data_hash(
        sorted((post, sorted({" ".join(k.split()) for k in keywords})) for post, keywords in gold)
    )
