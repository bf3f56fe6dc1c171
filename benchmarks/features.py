"""Every feature through each interface it has, at three sizes: `python -m benchmarks.features`.

The posts are real. Their answers are drawn at random from their words, and are only for timing.
Give sizes as arguments to run others. Times are wall-clock seconds, start-up included.
"""

import os
import random
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import django
import httpx
import orjson

from benchmarks.common import print_table, real_tweets, wall_seconds
from kwtweet import api
from kwtweet.text.candidates import candidate_phrases
from tests.support.crawl import crawl, kind_of
from tests.support.site import Site, wait_until

SIZES = [200, 7_736, 77_360]
SLOWEST = 6
COMMANDS = [
    "posts import posts.jsonl --project p",
    "annotations import answers.jsonl --project p",
    "posts export --project p",
    "annotations export --project p",
    "agreement --project p",
    "release create v1 --project p --output v1.zip",
    "release verify v1.zip",
    "gold export --project p --output gold.jsonl",
    "gold import v1.zip --project q",
    "dataset --project p --output figures",
    "extract posts.jsonl",
    "evaluate gold.jsonl --methods tweet,textrank",
    "study gold.jsonl --output study",
    "train gold.jsonl --output model",
    "extract posts.jsonl --method learned --model model",
    "query select posts.jsonl --seeds hurricane,storm",
    "extract posts.jsonl --method expandrank",
    "extract posts.jsonl --method kea --train gold.jsonl",
    "extract posts.jsonl --method maui --train gold.jsonl",
    "annotators add --method tweet --project p",
    "annotators compare tweet --project p",
    f"posts remove {10**18} --project p --dry-run",
    "backup backup.sqlite3",
]
JOBS = {
    "releases/": {"name": "v2"},
    "runs/": {"methods": ["tweet", "textrank"]},
    "models/": {"release": "v1"},
    "sample/": {"drop_duplicates": True},
    "groups/": {"groups": 5},
}
SESSION = """
from django.test import Client
from annotation.accounts.models import User
client = Client()
client.force_login(User.objects.get())
print(client.cookies["kwtweet_session"].value)
"""


def write_data(folder: Path, size: int) -> tuple[list[dict], list[dict]]:
    chance, posts, answers = random.Random(0), [], []
    for number, (post, text) in enumerate(real_tweets(size)):
        date = f"2012-10-{1 + 30 * number // size:02}T12:00:00Z"
        label = bool(re.search("(?i)sandy|hurricane", text))
        about = {"author": f"author{chance.randrange(25)}", "created_at": date, "label": label}
        posts.append({"id": post, "text": text, **about})
        phrases = candidate_phrases(text, max_words=2)[:8]
        for name in "abc":
            keywords = chance.sample(phrases, min(len(phrases), chance.randint(1, 3)))
            answers.append({"id": post, "text": text, "annotator": name, "keywords": keywords})
    for name, rows in {"posts": posts, "answers": answers}.items():
        (folder / f"{name}.jsonl").write_bytes(b"\n".join(map(orjson.dumps, rows)))
    return posts, answers


def measure(folder: Path, size: int) -> dict[tuple[str, str], float]:
    times: dict[tuple[str, str], float] = {}

    def timed(interface: str, feature: str, work: Callable[[], object]) -> None:
        times[interface, feature] = max(wall_seconds(work), times.get((interface, feature), 0))

    posts, answers = write_data(folder, size)
    site = Site(folder)
    site.run("upgrade")
    for command in COMMANDS:
        timed("Command", command, lambda command=command: site.run(*command.split()))
    timed("Python", "extract", lambda: api.extract([post["text"] for post in posts]))
    timed("Python", "agreement", lambda: api.agreement(answers))
    timed("Python", "evaluate", lambda: api.evaluate(folder / "gold.jsonl", ["tweet", "textrank"]))

    (token,) = site.tokens("p", 1, "admin")
    cookies = {"kwtweet_session": site.python(SESSION).strip()}
    try:
        site.start()
        browser = httpx.Client(base_url=site.url, cookies=cookies, timeout=600)
        with site.api("p", token) as calls, browser:
            time_site(calls, browser, timed)
    finally:
        site.stop()
    return times


def time_site(calls: httpx.Client, browser: httpx.Client, timed: Callable) -> None:
    def is_idle() -> bool:
        return all(job["finished_at"] for job in calls.get("jobs/").json()["results"])

    def finish() -> None:
        wait_until(is_idle, "the jobs", seconds=3600)

    for path, body in JOBS.items():
        start = lambda path=path, body=body: calls.post(path, json=body).raise_for_status()  # noqa: E731
        timed("API job", f"POST {path}", lambda start=start: (start(), finish()))

    def visit(url: str) -> str:
        name, replies = kind_of(url)[0], []
        timed("Page", name, lambda: replies.append(browser.get(url, follow_redirects=True)))
        if not is_idle():
            timed("Page's job", name, finish)
            timed("Page", name, lambda: replies.append(browser.get(url, follow_redirects=True)))
        return replies[-1].text if "html" in replies[-1].headers["Content-Type"] else ""

    crawl(visit, "/projects/p/", "/projects/p/explorer/?q=%40author1")
    for path, operations in browser.get("/api/openapi.json").json()["paths"].items():
        if "get" in operations and "{slug}" in path:
            name = path.partition("{slug}/")[2]
            timed("API", f"GET {name}", lambda name=name: calls.get(re.sub(r"{\w+}", "1", name)))
            finish()


def main(sizes: list[int]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()  # to tell pages apart by their URLs' names
    columns = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            columns.append(measure(Path(folder), size))
    rows = []
    for interface in dict.fromkeys(interface for interface, _ in columns[-1]):
        keys = [key for key in columns[-1] if key[0] == interface]
        label = interface
        if interface in ("Page", "API"):
            label = f"{interface}, slowest of {len(keys)}"
            keys = sorted(keys, key=columns[-1].get, reverse=True)[:SLOWEST]
        for key in keys:
            cells = [f"{column[key]:.2f}" if key in column else "–" for column in columns]
            rows.append([label, f"`{re.sub(r' --(project|output) [^ ]+', '', key[1])}`", *cells])
            label = ""
    print_table(["Interface", "Feature", *(f"{size:,} posts" for size in sizes)], rows)


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or SIZES)
