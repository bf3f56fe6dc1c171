"""Tagging and exporting beside doccano, on default `kwtweet serve` with real tweets.

A cycle is "submit three keywords and get the next post", by the calls each tool's page makes.
"""

import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import httpx
import orjson

from benchmarks.common import print_table, real_tweets, wall_seconds
from benchmarks.doccano import Doccano
from tests.support.site import Site

POSTS, MANY_POSTS, CLIENTS, SECONDS = 10_000, 1_000_000, 15, 10
SAVES_PER_SYNC = 20  # as in tagging.js
KEYWORDS = ["hurricane", "power outage", "new york"]
EXPORT = "annotations/export/"
Cycle = Callable[[list[str]], None]

SESSIONS = f"""
from django.test import Client
from annotation.projects.catalogue import find_project
from annotation.projects.members import add_by_email
from tests.support.rows import accept_guidelines
for number in range({CLIENTS}):
    member, user = add_by_email(find_project("p"), f"a{{number}}@example.org", "annotator")
    accept_guidelines(member)
    client = Client()
    client.force_login(user)
    print(client.cookies["kwtweet_session"].value)
"""


@contextmanager
def kwtweet(folder: Path, rows: list[dict], kind: str = "posts") -> Iterator[Site]:
    folder.mkdir()
    (folder / "rows.jsonl").write_bytes(b"\n".join(map(orjson.dumps, rows)))
    site = Site(folder)
    site.run(kind, "import", "rows.jsonl", "--project", "p")
    try:
        yield site.start()
    finally:
        site.stop()


def browser_clients(site: Site) -> list[httpx.Client]:
    """Signed in with a cookie and a CSRF token, as the page is."""
    clients = []
    for session in site.python(SESSIONS).split():
        client = httpx.Client(base_url=site.url, cookies={"kwtweet_session": session}, timeout=120)
        client.get("/projects/p/tag/").raise_for_status()
        client.headers["X-CSRFToken"] = client.cookies["kwtweet_csrf"]
        clients.append(client)
    return clients


def annotator(client: httpx.Client) -> Cycle:
    def call(name: str, **body: object) -> list[dict]:
        reply = client.post(f"/api/v1/projects/p/{name}/", json=body)
        return reply.raise_for_status().json()["next"]

    leased, saves = call("sync"), count(1)

    def cycle(keywords: list[str]) -> None:
        nonlocal leased
        post = leased[0]["id"]
        leased = call("changes", post=post, keywords=keywords, reason=None, seconds=9, guidelines=1)
        if next(saves) % SAVES_PER_SYNC == 0:
            leased = call("sync")

    return cycle


def latencies(*cycles: Cycle) -> list[float]:
    """Each one's median in ms. They take turns, so that all meet the same machine."""
    times: list[list[float]] = [[] for _ in cycles]
    for _ in range(5):
        for cycle, its_times in zip(cycles, times, strict=True):
            its_times += [wall_seconds(lambda cycle=cycle: cycle(KEYWORDS)) for _ in range(30)]
    return [1000 * statistics.median(its_times) for its_times in times]


def throughput(cycles: list[Cycle]) -> float:
    deadline = time.perf_counter() + SECONDS

    def work(cycle: Cycle) -> int:
        done = 0
        while time.perf_counter() < deadline:
            cycle(KEYWORDS)
            done += 1
        return done

    with ThreadPoolExecutor(len(cycles)) as pool:
        total = sum(pool.map(work, cycles))
    return total / (SECONDS + time.perf_counter() - deadline)


def page_weight(client: httpx.Client) -> int:
    """Bytes of script and style, uncompressed, with every module that they import."""
    pending = re.findall(r'"(/static/[^"]+\.(?:js|css))"', client.get("/projects/p/tag/").text)
    pending.append("/projects/p/tag/worker.js")
    sizes = {}
    while pending:
        url = pending.pop()
        if url not in sizes:
            source = client.get(url)
            sizes[url] = len(source.content)
            imports = re.findall(r'^import .*"\./(.+)";', source.text, re.MULTILINE)
            pending += [f"{url.rpartition('/')[0]}/{name}" for name in imports]
    return sum(sizes.values())


def main(folder: Path) -> None:
    tweets = real_tweets(MANY_POSTS)
    posts = [{"id": post, "text": text} for post, text in tweets]
    rows = []

    def compare(measure: str, ours: float, theirs: float) -> None:
        rows.append([measure, f"{ours:.3g}", f"{theirs:.3g}", f"{ours / theirs:.3g}"])

    with Doccano(folder / "doccano") as peer:
        peer.new_project([text for _, text in tweets[:POSTS]])
        theirs = [peer.annotator(f"a{number}") for number in range(CLIENTS)]
        with kwtweet(folder / "few", posts[:POSTS]) as few, kwtweet(folder / "many", posts) as many:
            clients = browser_clients(few)
            ours = [annotator(client) for client in clients]
            ours_on_many = [annotator(client) for client in browser_clients(many)]
            alone, alone_on_many, their_alone = latencies(ours[0], ours_on_many[0], theirs[0])
            rate, rate_on_many = throughput(ours), throughput(ours_on_many)
            compare("Cycle, one client, median ms", alone, their_alone)
            compare(f"Cycles a second, {CLIENTS} clients", rate, throughput(theirs))
            weight = page_weight(clients[0])

        peer.fill(KEYWORDS, annotators=3)
        answers = [
            post | {"annotator": name, "keywords": KEYWORDS}
            for post in posts[:POSTS]
            for name in "abc"
        ]
        with kwtweet(folder / "answered", answers, "annotations") as site:
            (token,) = site.tokens("p", 1, "admin")
            with site.api("p", token) as api:
                export = min(
                    wall_seconds(lambda: api.get(EXPORT).raise_for_status()) for _ in range(2)
                )
            their_export = min(wall_seconds(peer.export) for _ in range(2))
            compare("Export 10,000 × 3 answers over HTTP, s", export, their_export)
            command = wall_seconds(lambda: site.run("annotations", "export", "--project", "p"))
            compare("The same by command, start-up included, s", command, their_export)

    print_table(["", "KWTweet", "doccano", "Ratio"], rows)
    rows = []
    compare("Cycle, one client, median ms", alone_on_many, alone)
    compare(f"Cycles a second, {CLIENTS} clients", rate_on_many, rate)
    print_table(["", f"{MANY_POSTS:,} posts", f"{POSTS:,} posts", "Ratio"], rows)
    print(f"Script and style for the tagging page: {weight / 1000:.1f} kB, uncompressed")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
