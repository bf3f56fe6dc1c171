import socket

import pytest

from annotation.corpus.collecting import plan_collection, start_collection
from tests.annotation.corpus.networks import Networks


@pytest.fixture
def naps(monkeypatch):
    """The seconds that a job would have slept."""
    seconds = []
    monkeypatch.setattr("annotation.corpus.progress.sleep", seconds.append)
    return seconds


@pytest.fixture
def networks(settings, monkeypatch, naps):
    """All three networks on loopback. No other name can be resolved meanwhile."""
    resolve = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        assert host == "127.0.0.1", f"The test tried to reach {host}"
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setenv("no_proxy", "*")
    server = Networks()
    server.naps = naps
    for name, value in server.settings.items():
        setattr(settings, name, value)
    yield server
    server.stop()


@pytest.fixture
def collect(project, networks, run_jobs):
    def run(network, by, *terms, **options):
        collection = start_collection(project, plan_collection(network, by, terms, **options), None)
        run_jobs()
        return project.collections.get(pk=collection.pk)

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
