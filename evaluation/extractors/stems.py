"""Snowball stems."""

from collections.abc import Callable

import Stemmer


def stemmer(language: str) -> Callable[[str], str]:
    """A new one each time, as it cannot be shared by threads. Without one, words stay whole."""
    try:
        return Stemmer.Stemmer(language, 0).stemWord
    except KeyError:
        return str
