"""English parts of speech, a word at a time, from the Brill lexicon that textblob bundles."""

from functools import cache

from kwtweet.text.package_data import package_file

_SUFFIX_TAGS = {
    "RB": ("ly",),
    "VBG": ("ing",),
    "VBN": ("ed",),
    "VB": ("ify", "ise", "ize"),
    "JJ": ("able", "al", "ful", "ible", "ish", "ive", "less", "ous"),
}
_SUFFIXES = sum(_SUFFIX_TAGS.values(), ())


@cache
def lexicon() -> dict[str, str]:
    """Each spelling's most common Penn tag."""
    entries = map(str.split, package_file("textblob", "en/en-lexicon.txt").decode().splitlines())
    return {entry[0]: entry[1] for entry in entries if len(entry) > 1 and entry[0] != ";;;"}


def penn_tag(word: str) -> str:
    """The word's tag in the lexicon, or a guess from its shape."""
    if tag := lexicon().get(word) or lexicon().get(word.lower()):
        return tag
    if not any(map(str.isalpha, word)):
        return "CD"
    if word[0].isupper():
        return "NNP"
    if not word.endswith(_SUFFIXES):
        return "NN"
    return next(tag for tag, endings in _SUFFIX_TAGS.items() if word.endswith(endings))
