"""Spellings of one letter, and marks that writers put in or leave out as they please."""

_ARABIC_MARKS = [*range(0x0610, 0x061B), *range(0x064B, 0x0660), 0x0670]
_TATWEEL = 0x0640
_HEBREW_POINTS = [*range(0x0591, 0x05BE), 0x05BF, 0x05C1, 0x05C2, 0x05C4, 0x05C5, 0x05C7]

FOLDED_LANGUAGES = ("ar", "el", "fa", "he", "ro", "ru", "ur")  # whose own words have such letters
_EVERYWHERE = {
    **dict.fromkeys([*_ARABIC_MARKS, _TATWEEL, *_HEBREW_POINTS]),
    **str.maketrans("يكأإٱۀ", "یکاااه"),
    **str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "0123456789" * 2),
    **str.maketrans("άέήίόύώ", "αεηιουω"),  # Greek capitals are written without accents
    **str.maketrans("ёșț", "еşţ"),
}
# In Arabic these tell words apart: على and علي.
_IN_PERSIAN = _EVERYWHERE | str.maketrans("ىة", "یه")


def fold_letters(text: str, language: str = "") -> str:
    """For text that is in NFKC and case-folded already."""
    if text.isascii():
        return text
    # Case folding leaves the dot of İ behind as a combining mark.
    return text.replace("i\u0307", "i").translate(_IN_PERSIAN if language == "fa" else _EVERYWHERE)
