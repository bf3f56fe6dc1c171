"""Inputs whose cost could grow much faster than their size, given to real processes."""

import json
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.site import Site

# Not the process's own ru_maxrss, which starts at its parent's.
MEASURED = """
import atexit, sys
from kwtweet.cli import main
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
main()
"""
WORDS = [f"word{number}" for number in range(5000)]


@pytest.fixture
def measured(tmp_path):
    """Runs a command, and gives its outcome and its peak in MB."""
    if sys.platform != "linux":
        pytest.skip("Memory is measured on Linux")

    def run(*arguments, **options):
        done = Site(tmp_path, (sys.executable, "-c", MEASURED)).run(*arguments, **options)
        return done, int(re.search(r"VmHWM:\s*(\d+)", done.stderr)[1]) // 1024

    return run


def write_rows(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_agreement_with_ten_keywords_an_answer(measured, tmp_path):
    chance = random.Random(0)
    posts = [chance.sample(WORDS[:300], 20) for _ in range(16_000)]
    rows = (
        {"id": str(post), "annotator": name, "keywords": chance.sample(words, 10)}
        for post, words in enumerate(posts)
        for name in "abc"
    )
    done, peak = measured("agreement", write_rows(tmp_path / "a.jsonl", rows), "--json")
    assert json.loads(done.stdout)["pairwise_f1"]["value"] == pytest.approx(0.5, abs=0.005)
    assert peak < 600


def test_choosing_a_query_from_long_documents(measured, tmp_path):
    chance = random.Random(0)
    rows = [
        {
            "id": str(number),
            "text": " ".join(chance.choices(WORDS, k=5000)) + " flood levee" * (number % 2),
            "label": number % 2,
        }
        for number in range(60)
    ]
    path = write_rows(tmp_path / "a.jsonl", rows)
    done, peak = measured("query", "select", path, "--seeds", "flood")
    assert "flood" in done.stdout
    assert peak < 500


def test_a_huge_model_file_is_refused_unread(measured, tmp_path):
    with (tmp_path / "model").open("wb") as file:
        file.truncate(5 * 10**9)
    posts = write_rows(tmp_path / "a.jsonl", [{"id": "1", "text": "Ferry"}])
    done, peak = measured("extract", posts, "--model", "model", check=False)
    assert "a model file is at most 100 MB" in done.stderr
    assert peak < 400


def test_fifty_answers_a_post_are_measured_outside_the_web_process(site):
    rows = (
        {"id": str(post), "text": "Ferry", "annotator": name, "keywords": ["ferry", name]}
        for post in range(1000)
        for name in WORDS[:50]
    )
    site.run("annotations", "import", write_rows(site.folder / "a.jsonl", rows), "--project", "p")
    (token,) = site.tokens("p", 1, "admin")
    with site.start().api("p", token) as api, ThreadPoolExecutor(4) as pool:

        def agreements(_=None):
            (group,) = api.get("progress/").json()["groups"]
            return {row["agreement"] for row in group["annotators"]}

        visits = pool.map(agreements, range(4))
        assert httpx.get(f"{site.url}/healthz", trust_env=False).status_code == 200
        assert {None} in list(visits)
        site.wait_for_jobs()
        assert agreements() == {0.5}
