"""Jobs through a real Celery worker, on both brokers."""

import os
import signal

import psutil
import pytest

from tests.support.data import ROOT
from tests.support.site import wait_until


@pytest.fixture(autouse=True)
def importable_work(site):
    site.env["PYTHONPATH"] = f"{ROOT / 'tests/support/with_jobs'}{os.pathsep}{ROOT}"


@pytest.fixture(params=["embedded", "postgres and redis"])
def served(request, site):
    if request.param != "embedded":
        site.env["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
        site.env["REDIS_URL"] = request.getfixturevalue("redis").url
    return site.start()


def start_job(site, name, **arguments):
    """Returns a function that reads the job's status through the API."""
    pk = site.python(
        "from annotation.projects.catalogue import find_or_create_project\n"
        "from kwtweet.jobs.control import start\n"
        "from tests.support.jobs import JOBS\n"
        f"call = JOBS[{name!r}](**{arguments!r})\n"
        "print(start(call, project=find_or_create_project('p'), title='Work').pk)"
    ).strip()
    token = site.tokens("p", 1, "researcher")[0]

    def status():
        with site.api("p", token) as api:
            return api.get(f"jobs/{pk}/").json()["status"]

    return status


def test_a_split_job_finishes_and_ctrl_c_stops_everything(served):
    status = start_job(served, "spread", calls=[("square", {"number": n}) for n in range(20)])
    wait_until(lambda: status() == "done", "the job")
    (worker,) = psutil.Process(served.process.pid).children()
    served.stop(signal.SIGINT)
    assert served.process.returncode == 0
    assert not worker.is_running()
    assert "Traceback" not in served.output


def test_a_job_cut_short_by_a_crash_finishes_after_the_next_start(site, tmp_path):
    status = start_job(site.start(), "waits_for_file", path=str(tmp_path / "go"))
    wait_until(lambda: status() == "running", "the job to start")
    (worker,) = psutil.Process(site.process.pid).children()
    site.stop(signal.SIGKILL)
    wait_until(lambda: not worker.is_running() or worker.status() == "zombie", "the worker to end")

    (tmp_path / "go").touch()
    site.start()
    wait_until(lambda: status() == "done", "the job", seconds=30)


def test_a_worker_that_dies_is_replaced(site):
    (worker,) = psutil.Process(site.start().process.pid).children()
    worker.kill()
    status = start_job(site, "square", number=3)
    wait_until(lambda: status() == "done", "the job")
    assert "starting another" in site.output


def test_what_a_page_waits_for_queues_behind_neither_long_work_nor_a_network(site, tmp_path):
    site.start()
    for queue in ("long", "fetch"):
        status = start_job(site, queue, path=str(tmp_path / "never"))
        wait_until(lambda status=status: status() == "running", f"the {queue} job to start")
    status = start_job(site, "square", number=3)
    wait_until(lambda: status() == "done", "the short job")
