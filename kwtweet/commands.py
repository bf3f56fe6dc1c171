"""What every management command shares."""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from operator import attrgetter
from typing import Annotated, Any, get_args

import orjson
from django_typer.management import TyperCommand
from typer import BadParameter, Option

from kwtweet import options
from kwtweet.errors import InputError
from kwtweet.options import Options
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


def takes_options(handler: Callable[..., Any]) -> Callable[..., Any]:
    """Spread each parameter that is an `Options` class into one flag for each of its options.

    `Annotated[Kind, Kind.only(...)]` offers some of them. One flag serves all that share its name.
    """
    own = signature(handler).parameters
    parameters: dict[str, Parameter] = {}
    sets = {}
    for parameter in own.values():
        kind, *notes = get_args(parameter.annotation) or [parameter.annotation]
        if isinstance(kind, type) and issubclass(kind, Options):
            offered = sets[parameter.name] = notes[0] if notes else kind.all()
            for each in offered:
                parameters.setdefault(each.name, _flag(each))
        else:
            parameters[parameter.name] = parameter

    @wraps(handler)
    def gathered(*args: Any, **values: Any) -> Any:
        built = {name: offered.build(values) for name, offered in sets.items()}
        return handler(*args, **{name: values[name] for name in own if name in values} | built)

    gathered.__signature__ = Signature(sorted(parameters.values(), key=attrgetter("kind")))  # type: ignore[attr-defined]
    gathered.__annotations__ = {
        each.name: each.annotation for each in parameters.values() if each.name != "self"
    }
    return gathered


def _flag(option: options.Option) -> Parameter:
    flag, is_list = f"--{option.name.replace('_', '-')}", option.type is list
    choices = "|".join(filter(None, option.labelled_choices))
    said = Option(
        *option.flags or [f"{flag}/--no-{flag[2:]}" if option.default is True else flag],
        help=f"{option.label}. {option.help}".strip(),
        metavar=option.metavar or choices or None,
        show_default=bool(option.default) and not is_list,
    )
    # The dataclass checks a choice, so that every interface refuses it in the same words.
    kind: Any = list[str] if is_list else str if choices else option.type
    default = Parameter.empty if option.is_required else None if is_list else option.default
    annotation: Any = Annotated[kind | None if default is None else kind, said]
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
