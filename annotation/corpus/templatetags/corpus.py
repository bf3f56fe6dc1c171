import re

from django import template

from annotation.corpus.collectors import NETWORKS
from annotation.corpus.import_forms import COLUMN_LABELS
from annotation.corpus.importing import Mode
from annotation.corpus.readers import ReadOptions
from annotation.corpus.readers.reading import LEFT_OUT

register = template.Library()

_LABELS = {option.name: option.label for option in (*ReadOptions.all(), *Mode.all())}
_OPTION = re.compile(
    r"--column (?P<field>\w+)=(?P<column>'[^']*'|\S*[^\s.,])?"
    r"|--encoding (?P<encoding>[\w-]+)(?=, the likely)"
    r"|--(?P<name>[a-z-]+)(?: day-first or month-first)?"
)


@register.filter
def without_options(message: str) -> str:
    """A reader's message, naming the page's settings where it named a command's options."""

    def setting(option: re.Match[str]) -> str:
        if option["field"] in COLUMN_LABELS:
            menu = f"the “{COLUMN_LABELS[option['field']]}” menu"
            column = (option["column"] or "Leave out").strip("'")
            return menu if column == "NAME" else f"“{column}” in {menu}"
        if option["encoding"]:
            return f"“{option['encoding']}” as the “{_LABELS['encoding']}”"
        name = (option["name"] or "").replace("-", "_")
        if name in _LABELS:
            return f"the setting “{_LABELS[name]}”"
        return option[0]

    return _OPTION.sub(setting, message)


@register.filter
def field_label(field: str) -> str:
    return COLUMN_LABELS[field]


@register.filter
def network_label(name: str) -> str:
    kind, _, server = name.partition(":")
    return server or NETWORKS[kind].label


@register.filter
def left_out_label(reason: str) -> str:
    return LEFT_OUT[reason]
