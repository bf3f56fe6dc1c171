"""Split a post into tokens, keeping links, handles, hashtags, emoji and `U.S.` whole."""

import regex

_LETTER = r"[\p{L}\p{M}\p{N}_]"
# Scripts written without spaces are cut where the script changes.
_UNSPACED = r"\p{Han}+|\p{Hiragana}+|[\p{Katakana}ー]+"
_SPACED = rf"[{_LETTER}--[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}]]"

LINK = r"(?:(?i:https?)://|www\.|pic\.twitter\.com/)[^\s<>\"“”]*[^\s<>\"“”.,;:!?'’)\]]"
HANDLE = r"(?<![A-Za-z0-9_])[@＠][A-Za-z0-9_]+(?:(?:@[A-Za-z0-9\-]+)?(?:\.[a-z0-9\-]+)+(?![A-Z]))?"
HASHTAG = rf"(?<![A-Za-z0-9_&])[#＃](?=[\p{{N}}_]*\p{{L}}){_LETTER}+"
EMOJI = r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}]|[#*0-9]\ufe0f?\u20e3)\X"
_WORD = "|".join(
    [
        r"(?:\p{Lu}\.){2,}|(?:\p{L}\.)+\p{L}(?![\p{L}\p{N}])\.?",  # U.S., a.m.
        r"[A-Za-z](?:\+\+|#)(?![A-Za-z0-9])",  # C++, C#
        _UNSPACED,
        rf"\$?{_SPACED}+(?:(?:[\-'’&\u200c]|(?<=\d)[.,:/](?=\d)){_SPACED}+)*",  # COVID-19, 3.5
    ]
)

_TOKEN = regex.compile(rf"(?V1){LINK}|{HANDLE}|{HASHTAG}|{EMOJI}|{_WORD}|\S")
_IS_LINK = regex.compile(LINK)
_HAS_LETTER = regex.compile(r"^(?!.\ufe0f?\u20e3).*?[\p{L}\p{N}]")


def tokenise(text: str) -> list[str]:
    """Every token in order, punctuation included, spelled as in the text."""
    return _TOKEN.findall(text)


def is_link(token: str) -> bool:
    return _IS_LINK.match(token) is not None


def is_handle(token: str) -> bool:
    return len(token) > 1 and token[0] in "@＠"


def is_hashtag(token: str) -> bool:
    return token[0] in "#＃" and is_word(token)


def is_word(token: str) -> bool:
    """Whether a token can be part of a keyword: not a link, emoji, punctuation mark or "RT"."""
    if token.isalnum():
        return token != "RT"
    return _HAS_LETTER.match(token) is not None and not is_link(token)


def without_links(text: str) -> str:
    return _IS_LINK.sub(" ", text)
