"""Importing beside Label Studio, and a million posts while annotators work.

Both tools run as servers on SQLite and are sent the same file of real tweets over HTTP.
"""

import csv
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import httpx
import orjson
import psutil

from benchmarks.common import print_table, real_tweets
from benchmarks.label_studio import LabelStudio
from tests.support.site import Site, wait_until

SIZES, MILLION, ANNOTATORS = (10_000, 100_000), 1_000_000, 15
NEW_PROJECT = "from annotation.projects.catalogue import create_project\ncreate_project({!r})"


def write_posts(path: Path, count: int) -> Path:
    tweets = real_tweets(count)
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *tweets])
    else:
        rows = [{"id": post, "text": text} for post, text in tweets]
        lines = b"\n".join(map(orjson.dumps, rows))
        path.write_bytes(lines if path.suffix == ".jsonl" else orjson.dumps(rows))
    return path


def family(pid: int) -> list[psutil.Process]:
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def cpu_so_far(pid: int) -> float:
    """In this process and its children, ended ones too."""
    return sum(sum(process.cpu_times()[:4]) for process in family(pid))


def cost(pid: int, work: Callable[[], int], expected: int) -> tuple[float, float]:
    """Seconds by the clock, and of CPU."""
    cpu_before, start = cpu_so_far(pid), time.perf_counter()
    assert work() == expected
    return time.perf_counter() - start, cpu_so_far(pid) - cpu_before


def admin_of_new_project(site: Site, name: str) -> httpx.Client:
    site.python(NEW_PROJECT.format(name))
    return site.api(name, *site.tokens(name, 1, "admin"))


def upload(api: httpx.Client, path: Path) -> int:
    with path.open("rb") as file:
        job = api.post("posts/import/", files={"file": file}, timeout=900).raise_for_status().json()
    url = f"posts/jobs/{job['id']}/"
    return wait_until(lambda: api.get(url).json()["result"], "the import", 1800)["imported"]


def by_command(site: Site, project: str, path: Path) -> int:
    return site.json("posts", "import", path, "--project", project)["imported"]


def beside_label_studio(folder: Path, site: Site) -> None:
    rows = []
    with LabelStudio(folder / "label-studio") as peer:
        warm_up = write_posts(folder / "first.csv", 100)
        upload(admin_of_new_project(site, "first"), warm_up)
        peer.import_file(peer.new_project("first"), warm_up)
        site.wait_for_jobs()
        for count, suffix in ((count, suffix) for count in SIZES for suffix in ("csv", "json")):
            name = f"{suffix}{count}"
            path = write_posts(folder / f"{name}.{suffix}", count)
            theirs = cost(
                peer.process.pid, partial(peer.import_file, peer.new_project(name), path), count
            )
            admin, before = admin_of_new_project(site, name), cpu_so_far(site.process.pid)
            ours = cost(site.process.pid, partial(upload, admin, path), count)
            site.wait_for_jobs()  # recognising the languages, which the posts do not wait for
            later = cpu_so_far(site.process.pid) - before - ours[1]
            command = cost(os.getpid(), partial(by_command, site, f"{name}-shell", path), count)
            site.wait_for_jobs()
            cells = [
                f"{mine:.2f} ({peers / mine:.1f}×)"
                for measured in (ours, command)
                for mine, peers in zip(measured, theirs, strict=True)
            ]
            peers = [f"{seconds:.2f}" for seconds in theirs]
            rows.append([f"{count:,} {suffix}", *peers, *cells, f"{later:.2f}"])
    tools = ("Label Studio", "KWTweet", "Command, with start-up")
    columns = [f"{tool}, {unit}" for tool in tools for unit in ("s", "CPU s")]
    print_table(["Posts", *columns, "Languages afterwards, CPU s"], rows)


def annotate(api: httpx.Client, ended: threading.Event) -> list[float]:
    """Each request's wait. Four answers a second is far faster than any person."""
    waits = []
    leased = api.post("next/", json={}).raise_for_status().json()["next"]
    while not ended.wait(0.25):
        reply = api.post("annotations/", json={"post": leased[0]["id"], "keywords": ["storm"]})
        leased = reply.raise_for_status().json()["next"]
        waits.append(reply.elapsed.total_seconds())
    return waits


def peak_memory(ended: threading.Event) -> float:
    """The largest resident size, in MB, of any process that this one has started."""
    peak = 0
    while not ended.wait(0.1):
        for process in family(os.getpid())[1:]:
            try:
                peak = max(peak, process.memory_info().rss)
            except psutil.NoSuchProcess:
                continue
    return peak / 2**20


def under_load(folder: Path, site: Site) -> None:
    path, rows = write_posts(folder / "million.jsonl", MILLION), []
    seed = folder / "seed.txt"
    seed.write_text("\n".join(f"Storm {number} closes the pier" for number in range(20_000)))
    imports = {
        "none": lambda admin: time.sleep(30) or 0,
        "upload": lambda admin: upload(admin, path),
        "command": lambda admin: by_command(site, "command", path),
    }
    for way, run_import in imports.items():
        admin = admin_of_new_project(site, way)
        by_command(site, way, seed)
        clients = [site.api(way, token) for token in site.tokens(way, ANNOTATORS)]
        ended, start = threading.Event(), time.perf_counter()
        with ThreadPoolExecutor(ANNOTATORS + 1) as pool:
            memory = pool.submit(peak_memory, ended)
            annotators = [pool.submit(annotate, client, ended) for client in clients]
            try:
                imported = run_import(admin)
            finally:
                ended.set()
        waits = [wait for annotator in annotators for wait in annotator.result()]
        seconds = time.perf_counter() - start
        rows.append(
            [
                way,
                f"{imported:,}",
                f"{seconds:.0f}",
                f"{memory.result():.0f}",
                f"{len(waits):,}",
                f"{max(waits):.2f}",
            ]
        )
    print_table(
        ["Import by", "Posts", "s", "Peak MB", "Answers meanwhile", "Longest wait, s"], rows
    )


if __name__ == "__main__":
    parts = {"peer": beside_label_studio, "load": under_load}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            served = Site(scratch).start()
            try:
                parts[part](Path(scratch), served)
            finally:
                served.stop()
