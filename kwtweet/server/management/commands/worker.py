import os
import sys
import threading
import warnings
from typing import Annotated

from django.db import close_old_connections
from typer import Option

from kwtweet.commands import KWTweetCommand
from kwtweet.jobs.models import Queue
from kwtweet.jobs.recovery import recover_forever
from kwtweet.jobs.running import execute
from kwtweet.server.database import ensure_database


class Command(KWTweetCommand):
    help = "Start a Celery worker that runs one job at a time."

    def handle(
        self,
        queue: Annotated[
            list[Queue] | None, Option(help="Take only these jobs. Default: both kinds.")
        ] = None,
        supervised: Annotated[bool, Option(hidden=True)] = False,
    ) -> None:
        if supervised:
            threading.Thread(target=_exit_with_parent, daemon=True).start()
        else:
            ensure_database()
        from kwtweet.celery import RUN_JOB, app

        app.task(name=RUN_JOB)(_run_job)
        threading.Thread(target=recover_forever, daemon=True).start()
        # Celery's warning about root concerns pickled messages, and ours are JSON.
        warnings.filterwarnings("ignore", "You're running the worker with superuser")
        app.Worker(
            pool="solo",
            concurrency=1,
            use_eventloop=False,  # it can stop consuming for good when Redis restarts
            queues=[name.value for name in queue or Queue],
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()


def _run_job(pk: int) -> None:
    close_old_connections()
    execute(pk)


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)  # a job cut short is run again at the next start
