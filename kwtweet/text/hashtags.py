"""The words that a hashtag is made of."""

import regex

from kwtweet.text.frequencies import zipf_values
from kwtweet.text.normalise import normalise
from kwtweet.text.tokens import has_unspaced, tokenise

_SHORTEST_PART, _LONGEST_PART = 3, 20
# Digits stay with a capital letter or an acronym before them: #G20Summit, #COVID19.
_CAMEL_CASE = regex.compile(
    r"\p{Lu}+(?!\p{Ll})\p{N}*|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}\u200c\u200d]+|\p{N}+"
)


def hashtag_words(name: str, language: str) -> list[str]:
    """Cut at capitals, digits and underscores, or else into the likeliest two listed words."""
    parts = _CAMEL_CASE.findall(name)
    if has_unspaced(name):
        return [word for part in parts for word in tokenise(part)]
    return parts if len(parts) > 1 else _two_words(name, language)


def _two_words(name: str, language: str) -> list[str]:
    form, zipf = normalise(name, language), zipf_values(language)
    if form in zipf or len(form) != len(name):
        return [name]
    cuts = [
        (zipf[form[:cut]] + zipf[form[cut:]], cut)
        for cut in range(_SHORTEST_PART, min(len(form) - _SHORTEST_PART, _LONGEST_PART) + 1)
        if form[:cut] in zipf and form[cut:] in zipf
    ]
    if not cuts:
        return [name]
    cut = max(cuts)[1]
    return [name[:cut], name[cut:]]
