"""How long work shows where it is: on a job's page, or on a terminal."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from time import sleep

from kwtweet.jobs.control import Postponed

LONG_WAIT = 20  # seconds

# As Job.report: what is done, the total or 0, and a note. It raises if the work should stop.
Progress = Callable[[int, int, str], None]


class Meter:
    """In a job, a long wait gives up the worker. The work must go on from what it has stored."""

    def __init__(self, report: Progress, total: int, is_job: bool = False) -> None:
        self.report, self.total, self.is_job, self.done = report, total, is_job, 0

    def reach(self, done: int) -> None:
        self.done = done
        self.report(done, self.total, "")

    def wait(self, seconds: float, why: str) -> None:
        """In short naps, so that Cancel is felt."""
        end = datetime.now(UTC) + timedelta(seconds=seconds)
        note = why and f"{why}; going on at {end:%H:%M:%S} UTC"
        if self.is_job and seconds > LONG_WAIT:
            raise Postponed(seconds, note)
        while seconds > 0:
            self.report(self.done, self.total, note)
            sleep(min(seconds, 2))
            seconds -= 2
