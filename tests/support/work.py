"""Job functions for the tests of the job system."""

import time
from pathlib import Path

from kwtweet.errors import InputError
from kwtweet.jobs.control import Postponed, Split
from tests.support.jobs import JOBS


def square(job, number):
    job.report(1, 1)
    return number * number


def needs_file(job, path):
    if not Path(path).exists():
        raise InputError("The file is not there yet.")
    return "found"


def waits_for_file(job, path):
    while not Path(path).exists():
        job.report(0)
        time.sleep(0.05)
    return "found"


def divide_by_zero(job):
    return 1 / 0


def spread(job, calls):
    parts = [JOBS[name](**arguments) for name, arguments in calls]
    return Split(parts, then=JOBS["gather"]())


def gather(job):
    return [part.result for part in job.parts.order_by("pk")]


def postpones(job, seconds):
    if job.attempts == 1:
        raise Postponed(seconds, "Waiting for the network")
    return "found"
