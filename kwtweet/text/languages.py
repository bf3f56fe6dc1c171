"""The languages that KWTweet can name, and their stop lists."""

from collections.abc import Iterable
from functools import cache

from kwtweet.errors import InputError, unknown
from kwtweet.text.normalise import normalise
from kwtweet.text.package_data import package_file

LANGUAGES = {
    "af": "Afrikaans", "sq": "Albanian", "am": "Amharic", "ar": "Arabic", "hy": "Armenian",
    "az": "Azerbaijani", "eu": "Basque", "be": "Belarusian", "bn": "Bengali", "bg": "Bulgarian",
    "my": "Burmese", "ca": "Catalan", "zh": "Chinese", "hr": "Croatian", "cs": "Czech",
    "da": "Danish", "nl": "Dutch", "en": "English", "et": "Estonian", "tl": "Filipino",
    "fi": "Finnish", "fr": "French", "gl": "Galician", "ka": "Georgian", "de": "German",
    "el": "Greek", "gu": "Gujarati", "he": "Hebrew", "hi": "Hindi", "hu": "Hungarian",
    "is": "Icelandic", "id": "Indonesian", "ga": "Irish", "it": "Italian", "ja": "Japanese",
    "kn": "Kannada", "kk": "Kazakh", "km": "Khmer", "ko": "Korean", "ku": "Kurdish", "lo": "Lao",
    "lv": "Latvian", "lt": "Lithuanian", "mk": "Macedonian", "ms": "Malay", "ml": "Malayalam",
    "mr": "Marathi", "ne": "Nepali", "no": "Norwegian", "ps": "Pashto", "fa": "Persian",
    "pl": "Polish", "pt": "Portuguese", "pa": "Punjabi", "ro": "Romanian", "ru": "Russian",
    "sr": "Serbian", "si": "Sinhala", "sk": "Slovak", "sl": "Slovenian", "es": "Spanish",
    "sw": "Swahili", "sv": "Swedish", "ta": "Tamil", "te": "Telugu", "th": "Thai", "tr": "Turkish",
    "uk": "Ukrainian", "ur": "Urdu", "vi": "Vietnamese", "cy": "Welsh", "und": "Other",
}  # fmt: skip
# Besides the names: the codes that X still sends, and those of varieties.
_CODES = {name.lower(): code for code, name in LANGUAGES.items()} | {
    "in": "id", "iw": "he", "fil": "tl", "nb": "no", "nn": "no", "farsi": "fa", "arz": "ar",
    "bs": "hr", "sh": "hr", "ckb": "ku", "yue": "zh", "wuu": "zh",
}  # fmt: skip
YAKE_LANGUAGES = frozenset(
    "ar bg cs da de el en es et fa fi fr hi hr hu hy id it ja lt lv nl no pl pt ro ru sk sl sv tr "  # noqa: SIM905
    "uk zh".split()
)
_LIST_NAMES = {"cs": "cz"}
_LIST_ENCODINGS = {"lt": "cp1257", "sk": "cp1250"}


def known_code(spelling: str) -> str:
    """The code for `pt`, `pt-BR`, `pt_PT` or `Portuguese`. Empty if there is none."""
    stem = spelling.strip().lower().replace("_", "-").partition("-")[0]
    return stem if stem in LANGUAGES else _CODES.get(stem, "")


def language_code(spelling: str) -> str:
    if code := known_code(spelling):
        return code
    raise InputError(unknown("language", spelling, sorted(LANGUAGES)))


@cache
def stop_words(language: str) -> frozenset[str]:
    """Normal forms: the yake library's list, or that of Stopwords ISO where yake has none."""
    code = language_code(language)
    if code not in YAKE_LANGUAGES:
        return iso_stop_words(code)
    listed = package_file("yake", f"core/StopwordsList/stopwords_{_LIST_NAMES.get(code, code)}.txt")
    forms = _forms(listed.decode(_LIST_ENCODINGS.get(code, "utf-8")).splitlines(), code)
    # These two of yake's lists lack many of the commonest words.
    return forms | iso_stop_words(code) if code in ("ja", "zh") else forms


@cache
def iso_stop_words(language: str) -> frozenset[str]:
    """A longer list than yake's, which takes in light verbs and adverbs."""
    from stopwordsiso import stopwords

    return _forms(stopwords(language), language)


def _forms(words: Iterable[str], language: str) -> frozenset[str]:
    return frozenset(filter(None, (normalise(word, language) for word in words)))
