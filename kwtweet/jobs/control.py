"""Start, cancel and retry jobs.

A job is a function `work(job, **arguments)`, named by its dotted path so that the web process
never imports it. Arguments and result are JSON. It may run twice, so it must write idempotently.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from kwtweet.errors import Conflict
from kwtweet.jobs.models import Job, Queue

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Call:
    function: str
    arguments: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Split:
    """Returned by a job to spread its work over all workers. `then` runs once all parts are done.

    It finds their results in `job.parts`, and its own result becomes the job's.
    """

    parts: Sequence[Call]
    then: Call


def start(
    call: Call,
    *,
    project: Model,
    title: str,
    user: Model | None = None,
    queue: Queue = Queue.SHORT,
    admin_only: bool = False,
    key: str = "",
) -> Job:
    """Queue the call. With a key that the project has used before, return that job instead."""
    fields = {
        "project": project,
        "title": title[:200],
        "function": call.function,
        "arguments": dict(call.arguments),
        "created_by": user,
        "queue": queue,
        "admin_only": admin_only,
    }
    if key:
        job, is_new = Job.objects.get_or_create(project_id=project.pk, key=key, defaults=fields)
    else:
        job, is_new = Job.objects.create(**fields), True
    if is_new:
        nudge([job])
    return job


@transaction.atomic
def cancel(job: Job) -> None:
    if not stop(job.pk, Job.Status.CANCELLED):
        raise Conflict("This job has already ended.")


@transaction.atomic
def retry(job: Job) -> None:
    """Run a failed or cancelled job again, keeping the parts that were finished."""
    ended = Job.objects.filter(status__in=[Job.Status.FAILED, Job.Status.CANCELLED])
    fresh = {"error": "", "deaths": 0, "finished_at": None}
    if not ended.filter(pk=job.pk).update(status=Job.Status.SPLIT, **fresh):
        raise Conflict("Only a failed or cancelled job can be retried.")
    if not requeue(ended.filter(parent=job), **fresh):
        requeue(Job.objects.filter(pk=job.pk))


def stop(pk: int, status: Job.Status, error: str = "") -> bool:
    """End a job that is still active, and its parts with it."""
    active = Job.objects.filter(status__in=Job.ACTIVE)
    stopped = active.filter(pk=pk).update(status=status, error=error, finished_at=timezone.now())
    active.filter(parent=pk).update(status=Job.Status.CANCELLED)
    return bool(stopped)


def requeue(jobs: QuerySet[Job], **changes: Any) -> int:
    nudge(list(jobs.only("queue")))
    return jobs.update(status=Job.Status.QUEUED, seen_at=timezone.now(), **changes)


def nudge(jobs: Sequence[Job]) -> None:
    """Tell the workers, once the rows are committed."""
    if jobs:
        transaction.on_commit(lambda: _publish(jobs))


def _publish(jobs: Sequence[Job]) -> None:
    from kombu.exceptions import KombuError

    from kwtweet.celery import run_job

    try:
        for job in jobs:
            run_job.apply_async([job.pk], queue=job.queue, retry=False)
    except (KombuError, OSError) as error:
        logger.warning("The broker is not answering; jobs will start when it is back: %s", error)
