"""Bytes that did not decode, and the encoding that they are likely to be in.

No file is ever read in a guessed encoding: the guess only goes into a message.
"""

import codecs
import re

from annotation.corpus.readers.rows import BadRow
from kwtweet.errors import InputError

_UNDECODED = re.compile("[\udc80-\udcff]")
_ENOUGH = 50_000
# What spreadsheets and editors save as, on Windows and on older Unix and Mac systems.
_CANDIDATES = (
    "cp874", "cp932", "cp949", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255",
    "cp1256", "cp1257", "cp1258", "big5", "euc-jp", "gb18030", "iso-8859-2", "koi8-r",
    "mac-roman", "utf-8", "utf-16-be", "utf-16-le", "utf-32-be", "utf-32-le",
)  # fmt: skip


class Undecoded(BadRow):
    """The text holds bytes that are not in the file's encoding."""

    def __init__(self, text: str) -> None:
        super().__init__("It is in another encoding. Name it with --encoding.")
        self.text = text


class NotText(InputError):
    """It is full of control characters, as UTF-16 is when read without a byte-order mark."""

    def __init__(self, start: bytes) -> None:
        likely = _likely(start)
        self.encoding = likely if likely.startswith(("utf-16", "utf-32")) else ""
        advice = f" in this encoding. Try --encoding {likely}, the likely one."
        super().__init__("This is not text" + (advice if self.encoding else "."))


def _likely(sample: bytes | bytearray) -> str:
    import chardet

    found = chardet.detect(sample, include_encodings=_CANDIDATES, compat_names=False)
    likely = codecs.lookup(found["encoding"] or "cp1252").name.removesuffix("-sig")
    is_tie = sample.decode(likely, "replace") == sample.decode("cp1252", "replace")
    return "cp1252" if is_tie else likely  # an é alone fits several, and this is the commonest


def check_decoded(text: str) -> None:
    if not text.isascii() and _UNDECODED.search(text):
        raise Undecoded(text)


class Misfits:
    """Gathers the texts of a file that did not decode, to advise on them together."""

    def __init__(self, encoding: str) -> None:
        self.encoding = encoding or "UTF-8"
        self.sample = bytearray()
        self.count = 0

    def add(self, error: Undecoded) -> None:
        self.count += 1
        if len(self.sample) < _ENOUGH:
            text = re.sub("[\ud800-\udc7f\udd00-\udfff]", "", error.text[:_ENOUGH])
            try:
                self.sample += f"{text}\n".encode(self.encoding, "surrogateescape")
            except UnicodeError:  # JSON can spell characters that its own encoding lacks
                self.sample += f"{text}\n".encode("utf-8", "surrogateescape")

    def advice(self, fitting: int) -> tuple[str, str]:
        """What to do, and the encoding if it is the whole file's.

        `fitting` counts the texts beyond ASCII that did decode, which another would garble.
        """
        likely = _likely(self.sample)
        if self.encoding == "UTF-8" and 10 * fitting > self.count:
            return (
                "It is not in UTF-8, though other rows are. Retype it, or put such rows in a file "
                f"of their own and read that with --encoding {likely}, the likely one.",
                "",
            )
        return f"It is not in {self.encoding}. Try --encoding {likely}, the likely one.", likely
