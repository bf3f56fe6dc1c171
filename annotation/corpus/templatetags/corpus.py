import re

from django import template

from annotation.corpus.collectors import NETWORKS
from annotation.corpus.import_forms import COLUMN_LABELS
from annotation.corpus.importing import Mode
from annotation.corpus.readers import ReadOptions
from annotation.corpus.readers.reading import LEFT_OUT

register = template.Library()

_LABELS = {option.name: option.label for option in (*ReadOptions.all(), *Mode.all())}
_OPTION = re.compile(r"--column (\w+)=(NAME)?|--([a-z-]+)(?: day-first or month-first)?")


@register.filter
def without_options(message: str) -> str:
    """A reader's message, naming the page's settings where it named a command's options."""

    def setting(option: re.Match[str]) -> str:
        if option[1] in COLUMN_LABELS:
            menu = f"the “{COLUMN_LABELS[option[1]]}” menu"
            return menu if option[2] else f"“Leave out” in {menu}"
        name = (option[3] or "").replace("-", "_")
        if name in _LABELS:
            return f"the setting “{_LABELS[name]}”"
        return option[0]

    return _OPTION.sub(setting, message)


@register.filter
def network_label(name: str) -> str:
    kind, _, server = name.partition(":")
    return server or NETWORKS[kind].label


@register.filter
def left_out_label(reason: str) -> str:
    return LEFT_OUT[reason]
