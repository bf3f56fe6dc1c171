"""What every management command shares."""

import sys
from typing import Annotated, Any

import orjson
from django_typer.management import TyperCommand
from typer import BadParameter, Option

from kwtweet.errors import InputError
from kwtweet.text.terminal import printable

JsonOption = Annotated[bool, Option("--json", help="Print the result as JSON.")]


class KWTweetCommand(TyperCommand, rich_markup_mode=None):
    """Results go to stdout and notes to stderr. To fail, raise a KWTweetError."""

    # System checks import every view, which a command does not need.
    requires_system_checks = []
    suppressed_base_arguments = {
        "force_color", "hide_locals", "no_color", "pythonpath", "settings", "show_locals",
        "skip_checks", "traceback", "verbosity", "version",
    }  # fmt: skip

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> Any:
        # django-typer would answer a usage error with the whole help, on stdout.
        if isinstance(error, BadParameter):
            super().__exit__(None, None, None)
            raise InputError(f"{error.format_message()} --help lists the options.")
        return super().__exit__(kind, error, traceback)

    def say(self, result: str) -> None:
        self.stdout.write(printable(result))

    def say_json(self, result: Any) -> None:
        self.stdout.write(orjson.dumps(result, option=orjson.OPT_SERIALIZE_NUMPY).decode())

    def note(self, remark: str) -> None:
        print(printable(remark), file=sys.stderr, flush=True)
