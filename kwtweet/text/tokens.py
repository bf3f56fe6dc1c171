"""Split a post into tokens, keeping links, handles, hashtags, emoji and `U.S.` whole.

The tagging screen's words.js has the same rules, and tests/kwtweet/text/cases.py tests both.
"""

import re

import regex

# The scripts that are written without spaces. Only a dictionary can cut them into words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = r"[\p{L}\p{M}\p{N}_]"
_UNSPACED_RUN = rf"(?:(?=[{UNSPACED}]){_LETTER}\p{{M}}*)+"
_SPACED = rf"[{_LETTER}--[{UNSPACED}]]"

# IANA's country domains. Generic ones have three letters or more.
_COUNTRY = (
    "a[c-gil-moq-uwxz]|b[abd-jm-or-tvwyz]|c[acdf-ik-oru-z]|d[ejkmoz]|e[cegr-u]|f[i-kmor]|"
    "g[abd-il-np-uwy]|h[kmnrtu]|i[del-oq-t]|j[emop]|k[eg-imnprwyz]|l[a-cikr-vy]|m[ac-eghk-z]|"
    "n[ace-gilopruz]|om|p[ae-hk-nr-twy]|qa|r[eosuw]|s[a-eg-or-vx-z]|t[cdf-hj-ortvwz]|u[agksyz]|"
    "v[aceginu]|w[fs]|y[et]|z[amw]"
)
_HOST = r"(?:[a-z0-9\-]{1,63}\.){1,8}"
# A space, a quote, an emoji, or a letter or mark of East Asia ends a link.
_STOP = rf"\s<>\"“”«»،{UNSPACED}\p{{Hangul}}\u3000-\u303f\uff00-\uffef\p{{Extended_Pictographic}}"
_REST = rf"(?:[^{_STOP}]*[^{_STOP}.,;:!?'’)\]])?"
LINK = (
    rf"(?:(?:(?i:https?)://|www\.(?![\s.])){_REST}"
    r"|(?<![A-Za-z0-9_])(?=[A-Za-z0-9])(?:"
    rf"(?i:{_HOST})(?:{_COUNTRY}|[a-z]{{3,24}})/{_REST}"  # goo.gl/OmzlQl
    # With no path, "late.so" is a missing space, and "Amazon.com" a name.
    rf"|(?:[A-Za-z0-9_.+\-]{{1,64}}@)?{_HOST}(?:com|org|net|gov|edu|info|app|dev|social|"
    rf"(?!a[mst]|b[ey]|do|i[nst]|m[ey]|no|so|to|us)(?:{_COUNTRY}))(?![A-Za-z0-9_'’\-])"
    "))"
)
HANDLE = r"(?<![A-Za-z0-9_])[@＠][A-Za-z0-9_]+(?:(?:@[A-Za-z0-9\-]+)?(?:\.[a-z0-9\-]+)+(?![A-Z]))?"
# The second sign of "#北京#" closes a hashtag, and opens none.
HASHTAG = (
    rf"(?<![A-Za-z0-9_&]|[#＃]\p{{Han}}{{1,40}})[#＃](?=[\p{{N}}_]*\p{{L}})"
    rf"{_LETTER}+(?:[\u200c\u200d]+{_LETTER}+)*"
)
EMOJI = r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}]|[#*0-9]\ufe0f?\u20e3)\X"
_WORD = "|".join(
    [
        r"(?:\p{Lu}\.){2,}|(?:\p{LC}\.)+\p{LC}(?![\p{L}\p{N}])\.?",  # U.S., a.m.
        r"[A-Za-z](?:\+\+|#)(?![A-Za-z0-9])",  # C++, C#
        r"[A-Z][A-Za-z0-9_]*\.(?:com|org|net)(?![A-Za-z0-9_])",  # Amazon.com
        rf"(?:\$|[%٪](?=\d))?{_SPACED}+"  # $AAPL, and Turkish %50
        rf"(?:(?:[\-'’&]|[\u200c\u200d]+|(?<=\d)[.,:/٫٬](?=\d)){_SPACED}+)*"  # COVID-19, 3.5
        "[%٪％]?",
    ]
)

_TOKEN = regex.compile(rf"(?V1){LINK}|{HANDLE}|{HASHTAG}|{EMOJI}|{_UNSPACED_RUN}|{_WORD}|\S")
# Most pieces between spaces are like this, and the full pattern takes five times as long.
_SIMPLE = re.compile(r"""(["(]*)((?:@|#?[A-Za-z])\w+)([.,:;!?")]*)""")
_SIMPLE_LINK = re.compile(r"https?://[\w./]*\w", re.ASCII)
_IS_LINK = regex.compile(LINK)
_MAY_HOLD_LINK = re.compile(r"(?<!\S)[^\s./]*+[./]\S+")  # far cheaper to look for than a link
_HAS_LETTER = regex.compile(r"^(?!.\ufe0f?\u20e3).*?[\p{L}\p{N}]")
_UNSPACED_LETTER = regex.compile(f"[{UNSPACED}]")
_HIRAGANA = regex.compile(r"[\p{Hiragana}ー]+")
_GAP_IN_UNSPACED = regex.compile(rf"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")
# Seven digits or more, in groups, or after a toll-free prefix: 1-800-RED-CROSS.
# Years and round sums are none.
_PHONE = re.compile(
    r"(?<![A-Za-z\d_/#@$=.,\-])(?:1-8\d\d-[A-Za-z\d\-]{7,}|"
    r"(?!(?:[12]\d{3}[ \-]+)+[12]\d{3}(?!\d)|\d{1,3}(?:[. ]\d00)+(?!\d)|[1-9]\d*0000(?!\d))"
    r"[+(]{0,2}\d(?:(?:\) ?| \(|[ .\-])?\d){6,14}(?![A-Za-z\d]))"
)
_SOME_DIGITS = re.compile(r"[0-9٠-٩۰-۹]\d[ .\-]?\d")


def tokenise(text: str) -> list[str]:
    """Every token in order, punctuation included, spelled as in the text."""
    if text.isascii():
        if text.isalnum():
            return [text]
        if _SIMPLE_LINK.fullmatch(text):
            return [text]
        if simple := _SIMPLE.fullmatch(text):
            return [*simple[1], simple[2], *simple[3]]
    if not has_unspaced(text):
        return _TOKEN.findall(text)
    return [word for token in _TOKEN.findall(text) for word in _segment(token)]


def _segment(token: str) -> list[str]:
    if not _UNSPACED_LETTER.match(token):
        return [token]
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(token, "und"))


def split_words(text: str) -> list[str]:
    """The tokens, with a hashtag in an unspaced script cut up too: it can be a whole sentence."""
    tokens = tokenise(text)
    if text.isascii():
        return tokens
    return [
        word
        for token in tokens
        for word in (
            [token[0], *tokenise(token[1:])]
            if has_unspaced(token) and is_hashtag(token)
            else [token]
        )
    ]


def has_unspaced(text: str) -> bool:
    return not text.isascii() and _UNSPACED_LETTER.search(text) is not None


def close_up(phrase: str) -> str:
    """Words that were joined with spaces, as their script writes them."""
    return phrase if phrase.isascii() else _GAP_IN_UNSPACED.sub("", phrase)


def is_hiragana(word: str) -> bool:
    """Japanese spells its particles and inflections so."""
    return not word.isascii() and _HIRAGANA.fullmatch(word) is not None


def is_link(token: str) -> bool:
    if token.startswith(("http://", "https://")):
        return True
    return ("." in token or "/" in token) and _IS_LINK.match(token) is not None


def is_handle(token: str) -> bool:
    return len(token) > 1 and token[0] in "@＠"


def is_hashtag(token: str) -> bool:
    return token[0] in "#＃" and is_word(token)


def is_word(token: str) -> bool:
    """Whether a token can be part of a keyword: not a link, emoji, punctuation mark or "RT"."""
    if token.isalnum():
        return token != "RT"
    return not is_link(token) and _HAS_LETTER.match(token) is not None


def without_links(text: str) -> str:
    return _MAY_HOLD_LINK.sub(_piece_without_links, text)


def _piece_without_links(piece: re.Match[str]) -> str:
    return " " if _SIMPLE_LINK.fullmatch(piece[0]) else _IS_LINK.sub(" ", piece[0])


def without_phone_numbers(text: str) -> str:
    """Each gives way to a punctuation mark, so that no phrase runs across it."""
    return _PHONE.sub(" | ", text) if _SOME_DIGITS.search(text) else text
