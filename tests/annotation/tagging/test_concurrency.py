"""Many clients against a really started server."""

import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest

POSTS = 150
CLIENTS = 15


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_fifteen_clients_leave_every_post_with_exactly_three_answers(site, request, database):
    if database == "postgres":
        site.env["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    posts = site.folder / "posts.csv"
    posts.write_text("id,text\n" + "".join(f"{n},Ferry {n} is late\n" for n in range(POSTS)))
    site.run("posts", "import", posts, "--project", "p")
    tokens = site.tokens("p", CLIENTS)
    site.start()

    def annotate(token):
        with site.api("p", token) as api:
            leased = api.post("next/", json={}).raise_for_status().json()["next"]
            while leased:
                answer = {"post": leased[0]["id"], "keywords": ["ferry"]}
                leased = api.post("annotations/", json=answer).raise_for_status().json()["next"]

    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(annotate, tokens))

    annotators = defaultdict(set)
    for line in site.run("annotations", "export", "--project", "p").stdout.splitlines():
        answer = json.loads(line)
        annotators[answer["id"]].add(answer["annotator"])
    assert [len(names) for names in annotators.values()] == [3] * POSTS
    stored = site.python(
        "from annotation.tagging.models import Answer\nprint(Answer.objects.count())"
    )
    assert int(stored) == 3 * POSTS
    assert "ERROR" not in site.output
