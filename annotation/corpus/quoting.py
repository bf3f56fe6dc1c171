"""Whether a keyword or a passage gives a post's text away. Removal and releases both go by this.

Words are cut here, not by `kwtweet.text`: what is a leak must not depend on a post's language.
"""

import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import regex

LONG = 6  # words: a keyword or passage of this length may not make up most of a post
WHOLE = 4  # a shorter post, such as "Good morning", can be repeated whole by chance
CUT = "(post removed)"

_RUN = 3  # words in a row that a passage must share with a post before they count
_GAP = 3  # other words that may interrupt a quotation
_CJK = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_THAI = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_CJK}{_THAI}]]+"
_WORD = regex.compile(
    r"(?V1)(?i:https?://|www\.|pic\.twitter\.com/)[!-~]*|&#?\w+;|\bRT(?= [@＠])"
    r"|[@＠][A-Za-z0-9_]+(?:[@.][A-Za-z0-9\-]+)*"
    rf"|([#＃]?(?:[{_CJK}{_THAI}]|{_LETTERS}(?:['’\u200c]{_LETTERS})*))"
)
_IS_CJK, _IS_THAI = regex.compile(f"[{_CJK}]").match, regex.compile(f"[{_THAI}]").match
_CLOSING_TAGS = regex.compile(r"(?r)(?:\s+(?:[#＃]\w+|https?://\S+))+\s*\Z")
_CLIPPED = regex.compile(r"(?r)(?:…|\.\.\.)(?:\s+https?://\S+)?\W*\Z")
_FEW_ANCHORS = 100
_ONLY_LETTERS = re.sub(rb"[^a-z0-9]", b" ", bytes(range(256)).lower())
_ERASED = regex.compile(r"\(?removed ?text ?\d+\)?|#?withheld-\d+")

Span = tuple[int, int]


def reproduces(keyword: str, text: str) -> bool:
    """Whether the keyword is long and makes up most of the post, or is all of it.

    Without a text to compare with, every long keyword is taken to.
    """
    if is_short(keyword):
        return False
    given = words(keyword)
    if not text:
        return _length(given) >= LONG
    untagged = [_fold(word) for word in _WORD.findall(text) if word and word[0] not in "#＃"]
    for post in (words(text), untagged):
        shared = _length((Counter(given) & Counter(post)).elements())
        is_long = _length(given) >= LONG
        if (is_long and shared > _length(post) / 2) or shared == _length(post) >= WHOLE:
            return True
    return False


def is_short(keyword: str) -> bool:
    """A quick look that clears nearly every keyword."""
    return (
        keyword.isascii() and keyword.count(" ") < WHOLE - 1 and keyword.replace(" ", "").isalnum()
    )


def without_copies(keywords: Iterable[str], text: str) -> list[str]:
    return [erased(keyword) if reproduces(keyword, text) else keyword for keyword in keywords]


def erased(keyword: str) -> str:
    """What stands for a keyword that repeated a removed text. Equal keywords stay equal."""
    return f"(removed text {zlib.crc32(' '.join(words(keyword)).encode()) % 10_000})"


def is_erased(keyword: str) -> bool:
    """A stand-in from a removal, or from a release's withheld votes. As stored, or normalised."""
    is_alike = "removed" in keyword or "withheld" in keyword
    return is_alike and _ERASED.fullmatch(keyword) is not None


def copied_words(text: str, passage: str) -> tuple[float, bool]:
    """If the passage repeats the whole post: in how many words, and whether it has no others.

    Closing hashtags may be missing, and either may be clipped. Any other difference gives 0: posts
    that are written from one template are not copies of each other.
    """
    original, written = words(_CLOSING_TAGS.sub("", text)) or words(text), words(passage)
    if is_clipped(text) and _length(original) > LONG:
        original.pop()  # it may be half a word
    for at in (at for at, word in enumerate(written) if [word] == original[:1]):
        if written[at : at + len(original)] == original:
            return _length(original), written in (original, words(text))
        rest = written[at:-1]
        if is_clipped(passage) and original[: len(rest)] == rest and _length(rest) >= LONG:
            return _length(rest), at == 0
    return 0, False


def is_clipped(text: str) -> bool:
    return _CLIPPED.search(text) is not None


class Quotations:
    """Finds some posts in any number of passages, in spite of case, links and small edits."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._words = {text: words(text) for text in texts}
        self._places: dict[tuple[str, ...], list[tuple[str, int]]] = {}
        for text, written in self._words.items():
            for at, run in enumerate(_runs(written)):
                self._places.setdefault(run, []).append((text, at))
        self._anchors = set(map(_anchor, self._places))

    @classmethod
    def within(cls, passages: Iterable[str], texts: Iterable[str]) -> "Quotations":
        """For a few passages and any number of posts: it keeps only those that they may quote."""
        runs = {run for passage in passages for run in _runs(words(passage))}
        by_anchor = defaultdict(list)
        for run in runs:
            by_anchor[_anchor(run)].append({word.partition("'")[0] for word in run})

        def is_quoted(text: str) -> bool:
            if text.isascii():  # most lack a word of every run, which is quicker to see
                pieces = set(text.encode().translate(_ONLY_LETTERS).decode().split())
                anchors = pieces & by_anchor.keys()
                if not any(run <= pieces for anchor in anchors for run in by_anchor[anchor]):
                    return False
            return not runs.isdisjoint(_runs(words(text)))

        return cls(filter(is_quoted, texts if runs else ()))

    def cut(self, passage: str, *, excerpts: bool = False) -> str:
        """With `excerpts`, any few words in a row from a post count as a quotation."""
        if not (quoted := sorted(span for _, span in self._quoted(passage, excerpts))):
            return passage
        places = [found.span() for found in _WORD.finditer(passage) if found[1]]
        kept, end = [], -1
        for first, last in quoted:
            if places[first][0] > end:
                kept.append(passage[max(end, 0) : places[first][0]])
            end = max(end, places[last][1])
        return CUT.join([*kept, passage[end:]])

    def held_by(self, passage: str, *, excerpts: bool = False) -> set[str]:
        return {text for text, _ in self._quoted(passage, excerpts)}

    def _quoted(self, passage: str, excerpts: bool) -> Iterator[tuple[str, Span]]:
        """Each quotation's post, and its first and last word."""
        if len(self._anchors) < _FEW_ANCHORS:
            folded = unicodedata.normalize("NFKC", passage).casefold()
            if not any(map(folded.__contains__, self._anchors)):
                return
        shared: dict[str, list[list[tuple[int, int]]]] = {}
        for at, run in enumerate(_runs(words(passage))):
            for text, there in self._places.get(run, ()):
                stretches = shared.setdefault(text, [])
                if not stretches or at - stretches[-1][-1][0] > _RUN + _GAP:
                    stretches.append([])
                stretches[-1].append((at, there))
        for text, stretches in shared.items():
            original = self._words[text]
            for stretch in stretches:
                covered = {there + step for _, there in stretch for step in range(_RUN)}
                length = _length(original[there] for there in covered)
                if _is_most(length, _length(original)) or (excerpts and length >= WHOLE):
                    yield text, (stretch[0][0], stretch[-1][0] + _RUN - 1)


def words(text: str) -> list[str]:
    """Without case, links, handles and punctuation. An unspaced script is cut into letters."""
    if text.isascii():
        return [word.lstrip("#").lower() for word in _WORD.findall(text) if word]
    return [_fold(word) for word in _WORD.findall(text) if word]


def _fold(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lstrip("#").casefold().replace("’", "'")


def _length(written: Iterable[str]) -> float:
    """In words. One has about two Chinese or Japanese letters, or four of Thai."""
    return sum(1 / 2 if _IS_CJK(word) else 1 / 4 if _IS_THAI(word) else 1 for word in written)


def _is_most(shared: float, post: float) -> bool:
    return (shared >= LONG and shared > post / 2) or shared == post >= WHOLE


def _anchor(run: tuple[str, ...]) -> str:
    """Looking for each run's longest word rules out most texts, at a fraction of the cost."""
    return max(run, key=len).partition("'")[0]


def _runs(written: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(written[step:] for step in range(_RUN)), strict=False)
