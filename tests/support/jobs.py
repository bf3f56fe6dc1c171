from kwtweet.jobs.types import FETCH, LONG, JobType

NAMES = [
    "square",
    "needs_file",
    "waits_for_file",
    "divide_by_zero",
    "spread",
    "gather",
    "postpones",
]
JOBS = {name: JobType(name, f"tests.support.work.{name}") for name in NAMES}


JOBS |= {
    queue: JobType(queue, "tests.support.work.waits_for_file", queue) for queue in (LONG, FETCH)
}
