"""How common each word of a language is, from wordfreq's short lists."""

import gzip
from functools import cache
from itertools import repeat

import msgpack

from kwtweet.text.letters import FOLDED_LANGUAGES, fold_letters
from kwtweet.text.package_data import package_file

_LISTS = {
    code: code
    for code in "ar bg bn ca cs da de el en es fa fi fr he hi hu id is it ja ko lt lv mk ms nl pl "  # noqa: SIM905
    "pt ro ru sk sl sv ta tr uk ur vi zh".split()
} | {"no": "nb", "hr": "sh", "tl": "fil"}


@cache
def zipf_values(language: str) -> dict[str, float]:
    """log10 of each word's uses in a billion words, down to 3. Empty where there is no list."""
    if language not in _LISTS:
        return {}
    packed = package_file("wordfreq", f"data/small_{_LISTS[language]}.msgpack.gz")
    # After a header, the nth band holds the words that are n centibels rarer than all words.
    _, *bands = msgpack.unpackb(gzip.decompress(packed))
    values: dict[str, float] = {}
    for rarity in reversed(range(len(bands))):  # of two spellings, the commoner counts
        words = bands[rarity]
        if language in FOLDED_LANGUAGES:
            words = fold_letters(" ".join(words), language).split()
        values.update(zip(words, repeat(9 - rarity / 100)))
    return values
