import io
import json

import pytest

from annotation.corpus import removal
from annotation.corpus.files import keep_file
from annotation.corpus.hydrating import due
from annotation.corpus.models import FileChunk, Post
from annotation.corpus.readers.records import PostRecord
from annotation.corpus.storing import store_posts
from annotation.tagging.models import Lease
from kwtweet.errors import InputError
from tests.support.rows import add_answers, add_posts

SECRET = "Zanzibar regrets this post"
HOOKED = []


def hook(project, posts):
    HOOKED.extend(posts)


def test_a_removed_text_never_comes_back(project, annotator, command, write, monkeypatch):
    monkeypatch.setattr(removal, "on_removal", [*removal.on_removal, hook])
    post, other = add_posts(project, [SECRET, "Tram"], network="x")
    add_answers(post, ["regret"])
    Lease.objects.create(post=post, member=annotator)
    keep_file(project, "a.csv", io.BytesIO(SECRET.encode()))
    command("posts", "remove", "https://x.com/ann/status/1", "--project", "harbour")
    assert (HOOKED, Lease.objects.count(), FileChunk.objects.count()) == ([post.pk], 0, 0)

    again = write("a.csv", f"id,text,annotator,keywords\n1,{SECRET},ann,a")
    command("posts", "import", again, "--project", "harbour", "--replace-text")
    command("annotations", "import", again, "--project", "harbour")
    post.refresh_from_db()
    assert (post.text, post.status, post.answer_count) == ("", Post.Status.NO_TEXT, 2)
    assert list(due(project, recheck=True)) == [other]


def test_a_mistyped_id_removes_nothing(project, command):
    store_posts(
        project, [PostRecord("1", "a", "Ann"), PostRecord("2", "b", "Ann"), PostRecord("3", "c")]
    )
    with pytest.raises(InputError, match="no post 9"):
        command("posts", "remove", "3", "9", "--project", "harbour")
    command("posts", "remove", "--author", "@ann", "--project", "harbour")
    assert [post.text for post in project.posts.order_by("pk")] == ["", "", "c"]


def test_the_text_leaves_the_files_on_disk_and_releases_are_listed(site):
    rows = [{"id": "1", "text": SECRET, "annotator": name, "keywords": ["post"]} for name in "ab"]
    site.run("annotations", "import", "-", "--project", "p", input="\n".join(map(json.dumps, rows)))
    site.run("release", "create", "first", "--project", "p", "--output", "first.zip")
    assert site.json("posts", "remove", "1", "--project", "p") == {
        "removed": ["1"],
        "releases": ["first"],
    }
    for path in site.home.glob("kwtweet.sqlite3*"):
        assert b"Zanzibar" not in path.read_bytes()
