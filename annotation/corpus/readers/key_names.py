"""Between a post's id and the name of its file in `keys/` or `docsutf8/`."""

import re
from collections import Counter
from collections.abc import Iterable
from urllib.parse import quote, unquote

# Hidden files, and what Windows keeps for devices.
_UNUSABLE_START = re.compile(r"(?i)^(?=\.|(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).")
_CAPITAL = re.compile(r"(%..)|[A-Z]")


def key_names(ids: Iterable[str]) -> dict[str, str]:
    """For each id, a file name without its suffix that is safe and distinct on any system."""
    names = {each: _UNUSABLE_START.sub(_escape, quote(each, safe="")) for each in ids}
    uses = Counter(map(str.lower, names.values()))
    return {
        each: _CAPITAL.sub(lambda found: found[1] or _escape(found), name)
        if uses[name.lower()] > 1
        else name
        for each, name in names.items()
    }


def id_from_key_name(name: str) -> str:
    return unquote(name)


def _escape(found: re.Match[str]) -> str:
    return f"%{ord(found[0]):02X}"
