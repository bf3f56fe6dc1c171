"""How long work shows where it is: on a job's page, or on a terminal."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from time import sleep

# As Job.report: what is done, the total or 0, and a note. It raises if the work should stop.
Progress = Callable[[int, int, str], None]


class Meter:
    def __init__(self, report: Progress, total: int) -> None:
        self.report, self.total, self.done = report, total, 0

    def reach(self, done: int) -> None:
        self.done = done
        self.report(done, self.total, "")

    def wait(self, seconds: float, why: str) -> None:
        """In short naps, so that Cancel is felt."""
        note = f"{why}; going on at {datetime.now(UTC) + timedelta(seconds=seconds):%H:%M:%S} UTC"
        while seconds > 0:
            self.report(self.done, self.total, note)
            sleep(min(seconds, 2))
            seconds -= 2
