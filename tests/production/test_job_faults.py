"""A real run, disturbed on PostgreSQL and Redis, ends as an undisturbed one does."""

from contextlib import closing

import httpx
import psycopg
import pytest

from tests.support.deployment import Deployment
from tests.support.services import Redis
from tests.support.site import wait_until

RUN = {"methods": ["yake", "textrank", "rake", "hashtags"]}
# Hold a lock that the run needs to store its predictions, so that it is surely disturbed midway.
HOLD = "LOCK runs_prediction"


class Cluster:
    def __init__(self, folder, postgres):
        self.postgres, self.redis = postgres, Redis()
        self.redis.start()
        self.site = Deployment(
            folder, postgres.new_database(), self.redis.url, KWTWEET_JOB_SILENCE_SECONDS="4"
        )

    def start_run(self):
        return self.api.post("runs/", json=RUN).raise_for_status().json()["id"]

    def outcome(self, run):
        def ended():
            reply = self.api.get(f"runs/{run}/")
            if reply.is_success and reply.json()["job"]["status"] not in ("queued", "running"):
                return reply.json()
            return None

        found = wait_until(ended, f"run {run}")
        assert found["job"]["status"] == "done", found["job"]
        return [result | {"id": 0, "run": 0} for result in found["results"]]

    def connect(self, **options):
        return psycopg.connect(self.site.env["DATABASE_URL"], **options)

    def run_until_midway(self, holder):
        holder.execute(HOLD)
        run = self.start_run()
        waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
        wait_until(lambda: holder.execute(waiting).fetchone(), "the worker to be midway")
        return run


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, postgres):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"), postgres)
    site = cluster.site
    try:
        site.load_demo()
        (token,) = site.tokens("demo", 1, "admin")
        cluster.worker = site.start().worker()
        with site.api("demo", token) as cluster.api:
            cluster.expected = cluster.outcome(cluster.start_run())
            assert len(cluster.expected) == len(RUN["methods"])
            yield cluster
    finally:
        site.stop()
        cluster.redis.stop()


def test_a_worker_killed_mid_run(cluster):
    with cluster.connect() as holder:
        run = cluster.run_until_midway(holder)
        cluster.worker.kill()
    cluster.worker = cluster.site.worker()
    assert cluster.outcome(run) == cluster.expected


def test_redis_restarted_empty_while_annotation_goes_on(cluster):
    with cluster.connect() as holder:
        run = cluster.run_until_midway(holder)
        cluster.redis.stop()
    post = cluster.api.post("next/", json={}).json()["next"][0]["id"]
    assert cluster.api.post("annotations/", json={"post": post, "keywords": ["a"]}).is_success
    started_without_a_broker = cluster.start_run()
    cluster.redis.start()
    assert cluster.outcome(run) == cluster.outcome(started_without_a_broker) == cluster.expected


def test_every_task_delivered_twice_to_two_workers(cluster):
    second = cluster.site.worker()
    with cluster.connect() as holder:
        run = cluster.run_until_midway(holder)
        cluster.site.python(
            "from kwtweet.jobs.control import enqueue\n"
            "from kwtweet.jobs.models import Job\n"
            "enqueue(list(Job.objects.all()) * 2)"
        )
    assert cluster.outcome(run) == cluster.expected
    second.kill()


def test_postgres_restarted_mid_run(cluster):
    with closing(cluster.connect()) as holder:
        run = cluster.run_until_midway(holder)
        cluster.postgres.control("restart", "-m", "immediate")
    assert cluster.outcome(run) == cluster.expected
    with cluster.connect() as database:
        active = "SELECT count(*) FROM jobs_job WHERE status IN ('queued', 'running', 'split')"
        assert database.execute(active).fetchone() == (0,)


def test_while_postgres_is_down_a_browser_is_told_that_nothing_was_saved(cluster):
    cluster.postgres.control("stop", "-m", "immediate")
    try:
        url, cookies = f"{cluster.site.url}/projects/demo/tag/", {"kwtweet_session": "a" * 32}
        reply = httpx.get(url, cookies=cookies, trust_env=False)
    finally:
        cluster.postgres.control("start")
    assert (reply.status_code, "Nothing was saved" in reply.text) == (503, True)


def test_a_short_job_does_not_wait_behind_a_long_one(cluster):
    with cluster.connect() as holder:
        run = cluster.run_until_midway(holder)
        cluster.site.worker("--queue", "short")
        wait_until(lambda: cluster.api.get("agreement/table/").status_code == 200, "a short job")
    assert cluster.outcome(run) == cluster.expected
