"""A campaign that goes wrong in four ways, and is put right through the pages alone."""

import html
import json
import random
import re
from collections import Counter

from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from annotation.tagging.models import Answer

PAGES, POSTS = "/projects/harbour/", 60
IMPORT = {"import": ""}
TOPICS = ["ferry", "storm", "regatta", "bridge", "market", "festival"]


def submit(client, url, **fields):
    reply = client.post(url, fields, format="multipart")
    assert reply.status_code == 302, reply.text
    return reply.url


def action_of(page, button):
    """Where the form with this button is sent."""
    forms = re.findall(r'<form[^>]*action="([^"]+)"(.*?)</form>', page, re.S)
    return next(url for url, inside in forms if f">{button}</button>" in inside)


class Volunteer:
    def __init__(self, link, is_careless=False):
        self.client, self.is_careless, self.chance = APIClient(), is_careless, random.Random(0)
        submit(self.client, link)
        submit(self.client, f"{PAGES}guidelines/", version=1, consent="on", goal=20)

    def call(self, name, **body):
        """As the tagging page's script does."""
        reply = self.client.post(f"/api/v1{PAGES}{name}/", body)
        assert reply.status_code == 200, reply.text
        return reply.json()["next"]

    def tag(self, most=POSTS):
        posts, done = self.call("next"), 0
        while posts and done < most:
            words = posts[0]["text"].split()
            keywords = [self.chance.choice(words[1:])] if self.is_careless else words[:1]
            posts = self.call("annotations", post=posts[0]["id"], keywords=keywords, seconds=9)
            done += 1
        return done


def test_every_post_ends_with_three_good_answers(project, admin, client_of, run_jobs):
    client, careless_answers = client_of(admin), Answer.objects.exclude(keywords__0__in=TOPICS)

    def overview(is_excluded=False):
        """The page, once its figures have been held against the stored answers."""
        client.get(f"{PAGES}overview/")
        run_jobs()
        page = html.unescape(client.get(f"{PAGES}overview/").text)
        given = Answer.objects.exclude(pk__in=careless_answers if is_excluded else [])
        answers, posts = Counter(given.values_list("post", flat=True)), project.posts.count()
        if posts:
            complete = list(answers.values()).count(3)
            assert f"complete</dt><dd>{complete}<small>of {posts}<" in page
            assert f"to go</dt><dd>{3 * posts - answers.total()}<" in page
        return page

    def upload(name, rows):
        file = SimpleUploadedFile(name, "\n".join(["id,text,author", *rows]).encode())
        submit(client, submit(client, f"{PAGES}posts/import/", file=file, what="posts"), **IMPORT)
        run_jobs()

    assert "Upload posts" in overview()
    upload(
        "posts.csv",
        [f"{n},{TOPICS[n % 6]} news from pier {n} today,author{n % 6}" for n in range(POSTS)],
    )
    upload("wrong.csv", [f"{n},Shopping list {n},me" for n in range(100, 110)])
    assert "Invite people" in overview()
    imports = client.get(f"{PAGES}posts/imports/").text
    submit(client, re.search(r'href="([^"]+/undo/)"', imports)[1])
    assert f"of {POSTS}<" in overview()

    submit(client, f"{PAGES}assignment/", groups=2)
    run_jobs()
    invitation = submit(client, f"{PAGES}people/", role="annotator", max_uses=9, days=1)
    link = re.search(r'value="https?://[^/]+(/join/[^"]+)"', client.get(invitation).text)[1]
    ana, careless, _no_show, bo = (Volunteer(link, is_careless=n == 1) for n in range(4))
    assert "Needs attention" not in overview()

    # Nobody is sent away at the end of their own group.
    assert [person.tag() for person in (ana, bo)] == [POSTS, POSTS]
    assert f"Work has stalled on {POSTS} posts" in overview()
    assert "κ = 1.000" in overview()
    assert careless.tag(most=25) == 25
    page = overview()
    assert page.count("is far below the others") == 1
    assert "Excluding them reopens 25 finished posts" in page
    assert "κ = 1.000" in page  # of the 35 posts that have two answers

    submit(client, action_of(page, "Exclude"))
    page = overview(is_excluded=True)
    assert "far below" not in page
    assert f"Work has stalled on {POSTS} posts" in page
    assert careless.tag() == 0

    assert Volunteer(link).tag() == POSTS
    page = overview(is_excluded=True)
    assert "Every post has its answers" in page
    assert f"on {POSTS} posts with 3 answers each" in page
    assert "Short-handed" not in page
    exported = client.get(f"{PAGES}posts/export/answers/", {"kind": "jsonl"}, follow=True)
    rows = list(map(json.loads, exported.getvalue().splitlines()))
    assert list(Counter(row["id"] for row in rows).values()) == [3] * POSTS
    assert {row["keywords"][0] for row in rows} == set(TOPICS)
