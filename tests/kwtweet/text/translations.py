"""Short texts whose language is known."""

import gettext
import re
from pathlib import Path

import django

LOCALES = [
    "ar",
    "es",
    "fa",
    "hi",
    "id",
    "ja",
    "ko",
    "pt",
    "ru",
    "th",
    "tr",
    "uk",
    "zh_Hans",
    "zh_Hant",
]


def translated_sentences(locale):
    """Django's own messages, as its volunteers translated them."""
    path = Path(django.__file__).parent / f"contrib/admin/locale/{locale}/LC_MESSAGES/django.mo"
    with path.open("rb") as file:
        catalogue = gettext.GNUTranslations(file)._catalog
    long = (text for key, text in catalogue.items() if str(key).count(" ") >= 6)
    return [re.sub(r"%\(\w+\)\w|%s|\{\w*\}", "", text) for text in long]
