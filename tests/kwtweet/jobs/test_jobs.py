import pytest
from django.db.models import F

from kwtweet.errors import Conflict
from kwtweet.jobs import control
from kwtweet.jobs.models import Job, Stopped
from kwtweet.jobs.recovery import MAX_DEATHS, SILENCE, recover
from kwtweet.jobs.running import execute


@pytest.fixture
def start(project):
    def start(name, key="", **arguments):
        call = control.Call(f"tests.support.work.{name}", arguments)
        return control.start(call, project=project, title=name, key=key)

    return start


def ending(job):
    job.refresh_from_db()
    return job.status, job.error or job.result


def test_a_message_delivered_twice_runs_the_job_once(start):
    job = start("square", number=7)
    execute(job.pk)
    execute(job.pk)
    assert ending(job) == ("done", 49)
    assert job.attempts == 1


def test_work_with_a_key_is_started_once(start):
    assert start("square", key="k", number=2) == start("square", key="k", number=2)
    assert Job.objects.count() == 1


def test_a_crash_is_recorded_with_its_cause(start, run_jobs):
    job = start("divide_by_zero")
    run_jobs()
    assert ending(job) == ("failed", "ZeroDivisionError: division by zero")


@pytest.mark.parametrize("numbers", [[], [2, 3, 4]])
def test_parts_are_gathered_in_order_and_then_cleared(start, run_jobs, numbers):
    job = start("spread", calls=[("square", {"number": number}) for number in numbers])
    run_jobs()
    assert ending(job) == ("done", [number**2 for number in numbers])
    assert not job.parts.exists()


def test_a_failed_part_fails_the_job_and_a_retry_keeps_finished_parts(start, run_jobs, tmp_path):
    path = tmp_path / "input"
    calls = [("square", {"number": 2}), ("needs_file", {"path": str(path)})]
    job = start("spread", calls=[*calls, ("square", {"number": 3})])
    run_jobs()
    assert ending(job) == ("failed", "The file is not there yet.")

    path.touch()
    control.retry(job)
    assert [part.status for part in job.parts.order_by("pk")] == ["done", "queued", "queued"]
    run_jobs()
    assert ending(job) == ("done", [4, "found", 9])


def test_cancelling_stops_the_parts_and_can_be_taken_back(start, run_jobs):
    job = start("spread", calls=[("square", {"number": 2})])
    execute(job.pk)
    control.cancel(job)
    run_jobs()
    assert ending(job) == ("cancelled", None)
    control.retry(job)
    run_jobs()
    assert ending(job) == ("done", [4])
    for action in (control.cancel, control.retry):
        with pytest.raises(Conflict):
            action(job)


def test_a_worker_that_was_replaced_can_no_longer_write(start):
    job = start("square", number=2)
    Job.objects.update(status="running", attempts=2)
    job.attempts = 1
    with pytest.raises(Stopped):
        job.report(1)


def test_a_silent_job_is_queued_again_until_it_has_killed_too_many_workers(start):
    job = start("square", number=2)
    endings = []
    for _ in range(MAX_DEATHS):
        Job.objects.update(status="running")
        recover()
        assert ending(job)[0] == "running"
        Job.objects.update(seen_at=F("seen_at") - SILENCE)
        recover()
        endings.append(ending(job)[0])
    assert endings == ["queued", "queued", "failed"]
    assert "stopped 3 times" in job.error
