"""Find jobs whose worker died or whose message was lost."""

import logging
import time

from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils import timezone

from kwtweet.jobs.control import requeue
from kwtweet.jobs.models import Job
from kwtweet.jobs.running import HEARTBEAT, SILENCE, fail

MAX_CRASHES = 3

logger = logging.getLogger(__name__)


def recover() -> None:
    silent = Job.objects.filter(seen_at__lte=timezone.now() - SILENCE)
    if not silent.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING]).exists():
        return
    orphans = silent.filter(status=Job.Status.RUNNING)
    for job in orphans.filter(crashes__gte=MAX_CRASHES - 1):
        fail(job, f"The worker stopped {MAX_CRASHES} times during this job. It may lack memory.")
    with transaction.atomic():
        requeue(silent.filter(status=Job.Status.QUEUED))
        requeue(orphans, crashes=F("crashes") + 1)


@transaction.atomic
def resume_unfinished() -> None:
    """When no worker can be running, as at the start of `serve` on its own queue."""
    requeue(Job.objects.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING]))


def recover_forever() -> None:
    while True:
        time.sleep(HEARTBEAT.total_seconds())
        try:
            recover()
        except DatabaseError as error:
            logger.warning("Could not look for stalled jobs: %s", error)
        finally:
            connection.close()
