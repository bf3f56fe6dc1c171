"""Each app declares its jobs once, in its `jobs` module."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.module_loading import import_string

from kwtweet.errors import Conflict
from kwtweet.hooks import Hook

# A page waits for a short job or a fetch. Each has a worker of its own, so that neither waits
# behind long work, and no short job behind a network.
SHORT, LONG, FETCH = "short", "long", "fetch"
declared: Hook["JobType"] = Hook("jobs")


@dataclass(frozen=True)
class JobType:
    """Job rows store `name`, so it never changes; the function is free to move.

    `function` is the path of `work(job, **arguments)`, which only a worker imports. Its arguments
    and result are JSON. It may run twice, so it must write idempotently.
    """

    name: str
    function: str
    queue: str = SHORT
    admin_only: bool = False  # who may see, stop and retry it

    def __post_init__(self) -> None:
        declared.register(self)

    def __call__(self, /, **arguments: Any) -> "Call":
        return Call(self, arguments)


@dataclass(frozen=True)
class Call:
    type: JobType
    arguments: Mapping[str, Any]


def function_of(name: str) -> Callable[..., Any]:
    for job_type in declared:
        if job_type.name == name:
            return import_string(job_type.function)
    raise Conflict(f"This worker does not know the job {name!r}. Is it of an older version?")
