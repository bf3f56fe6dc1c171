"""The languages that have a stop list."""

from functools import cache

from kwtweet.errors import InputError, unknown
from kwtweet.text.normalise import distinct
from kwtweet.text.package_data import package_file

LANGUAGES = {
    "ar": "Arabic", "hy": "Armenian", "bg": "Bulgarian", "zh": "Chinese", "hr": "Croatian",
    "cs": "Czech", "da": "Danish", "nl": "Dutch", "en": "English", "et": "Estonian",
    "fi": "Finnish", "fr": "French", "de": "German", "el": "Greek", "hi": "Hindi",
    "hu": "Hungarian", "id": "Indonesian", "it": "Italian", "ja": "Japanese", "lv": "Latvian",
    "lt": "Lithuanian", "no": "Norwegian", "fa": "Persian", "pl": "Polish", "pt": "Portuguese",
    "ro": "Romanian", "ru": "Russian", "sk": "Slovak", "sl": "Slovenian", "es": "Spanish",
    "sv": "Swedish", "tr": "Turkish", "uk": "Ukrainian", "und": "Other",
}  # fmt: skip
_CODES = {name.lower(): code for code, name in LANGUAGES.items()}
_LIST_NAMES = {"cs": "cz", "und": "noLang"}
_LIST_ENCODINGS = {"lt": "cp1257", "sk": "cp1250"}


def language_code(spelling: str) -> str:
    """The code for `pt`, `pt-BR`, `pt_PT` or `Portuguese`."""
    stem = spelling.strip().lower().replace("_", "-").partition("-")[0]
    code = _CODES.get(stem, stem)
    if code not in LANGUAGES:
        raise InputError(unknown("language", spelling, sorted(LANGUAGES)))
    return code


@cache
def stop_words(language: str) -> frozenset[str]:
    """The yake library's stop list, normalised."""
    code = language_code(language)
    listed = package_file("yake", f"core/StopwordsList/stopwords_{_LIST_NAMES.get(code, code)}.txt")
    return frozenset(distinct(listed.decode(_LIST_ENCODINGS.get(code, "utf-8")).splitlines()))
