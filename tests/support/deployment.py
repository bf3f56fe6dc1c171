"""gunicorn and workers on PostgreSQL and Redis, each process with a home folder of its own."""

import subprocess
import sys

import psutil

from tests.support.services import free_port, is_listening
from tests.support.site import Site, wait_until


class Deployment(Site):
    def __init__(self, folder, database_url, redis_url, **env):
        shared = {"DATABASE_URL": database_url, "REDIS_URL": redis_url}
        super().__init__(folder, KWTWEET_SECRET_KEY="0123456789abcdef" * 4, **shared | env)
        self.children = []

    def start(self):
        port = free_port()
        options = ["--config", "python:kwtweet.gunicorn", "--bind", f"127.0.0.1:{port}"]
        self.process = self._spawn(sys.executable, "-P", "-m", "gunicorn", *options)
        wait_until(lambda: is_listening(port), "gunicorn")
        self.url = f"http://127.0.0.1:{port}"
        return self

    def worker(self, *arguments):
        return self._spawn(*self.command, "worker", *arguments)

    def stop(self):
        for child in self.children:
            if child.poll() is None:
                for process in [child, *psutil.Process(child.pid).children()]:
                    process.kill()
                child.wait()

    def _spawn(self, *command):
        home = self.folder / f"machine-{len(self.children)}"
        home.mkdir()
        with self.log.open("a") as log:
            env = self.env | {"KWTWEET_HOME": str(home), "HOME": str(home)}
            child = subprocess.Popen(command, env=env, cwd=home, stdout=log, stderr=log)
        self.children.append(child)
        return child
