"""Start, cancel and retry jobs."""

import logging
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from kwtweet.errors import Conflict
from kwtweet.jobs.models import Job
from kwtweet.jobs.types import Call

current_job: ContextVar[Job | None] = ContextVar("current_job", default=None)  # in a worker
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Split:
    """Returned by a job to spread its work over all workers. `then` runs once all parts are done.

    It finds their results in `job.parts`, and its own result becomes the job's.
    """

    parts: Sequence[Call]
    then: Call


class Postponed(Exception):
    """Raised by a job that would otherwise hold a worker while it waits. It starts again later."""

    def __init__(self, seconds: float, note: str = "") -> None:
        super().__init__(note)
        self.seconds = seconds


def start(
    call: Call,
    *,
    project: Model,
    title: str,
    user: Model | None = None,
    key: str = "",
) -> Job:
    """Queue the call. With a key that the project has used before, return that job instead."""
    fields = {
        "project": project,
        "title": title[:200],
        "name": call.type.name,
        "arguments": dict(call.arguments),
        "created_by": user,
        "queue": call.type.queue,
        "admin_only": call.type.admin_only,
    }
    if key:
        job, is_new = Job.objects.get_or_create(project_id=project.pk, key=key, defaults=fields)
    else:
        job, is_new = Job.objects.create(**fields), True
    if is_new:
        enqueue([job])
    return job


@transaction.atomic
def cancel(job: Job) -> None:
    if not stop(job.pk, Job.Status.CANCELLED):
        raise Conflict("This job has already ended.")


@transaction.atomic
def retry(job: Job) -> None:
    """Run a failed or cancelled job again, keeping the parts that were finished."""
    ended = Job.objects.filter(status__in=[Job.Status.FAILED, Job.Status.CANCELLED])
    fresh = {"error": "", "crashes": 0, "finished_at": None}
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
    enqueue(list(jobs.only("queue")))
    return jobs.update(status=Job.Status.QUEUED, seen_at=timezone.now(), **changes)


def enqueue(jobs: Sequence[Job]) -> None:
    """Tell the workers, once the rows are committed."""
    if jobs:
        transaction.on_commit(lambda: _publish(jobs))


def _publish(jobs: Sequence[Job]) -> None:
    from kombu.exceptions import KombuError

    from kwtweet.celery import RUN_JOB, app

    try:
        for job in jobs:
            app.send_task(RUN_JOB, [job.pk], queue=job.queue, retry=False, ignore_result=True)
    except (KombuError, OSError) as error:
        logger.warning("The broker is not answering; jobs will start when it is back: %s", error)
