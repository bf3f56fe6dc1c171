"""What `serve` looks after besides requests: its worker, and the daily backup."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from kwtweet.errors import KWTweetError
from kwtweet.server import backups

# -P, or an evaluation.py in the user's folder would shadow our package.
_WORKER = [sys.executable, "-P", "-m", "kwtweet", "worker", "--supervised"]
_RESTART_PAUSE_SECONDS = 1
_BACKUP_CHECK_SECONDS = 600

logger = logging.getLogger(__name__)


@contextmanager
def supervised_worker() -> Iterator[None]:
    """Keep one worker running. It exits when its stdin closes, so it never outlives `serve`."""
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            # Its own session, so that Ctrl-C reaches `serve` alone.
            with subprocess.Popen(_WORKER, stdin=subprocess.PIPE, start_new_session=True) as worker:
                while worker.poll() is None and not stopping.wait(0.5):
                    pass
            if not stopping.wait(_RESTART_PAUSE_SECONDS):
                logger.warning("The worker stopped (code %s); starting another", worker.returncode)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def back_up_forever() -> None:
    while True:
        try:
            backups.keep_daily()
        except (KWTweetError, OSError) as error:
            logger.error("The daily backup failed: %s", error)
        time.sleep(_BACKUP_CHECK_SECONDS)
