"""Naming, archiving and deleting a project."""

import pytest
from django.apps import apps

from annotation.corpus.models import Post
from annotation.demo.loading import load_demo
from annotation.projects import lifecycle
from annotation.projects.catalogue import create_project, find_project
from annotation.projects.models import Project
from annotation.releases.demo import add_release
from evaluation.queries.demo import add_demo_query
from kwtweet.errors import Conflict, InputError
from tests.support.rows import accept_guidelines, add_person, add_posts


def test_two_projects_cannot_share_a_name(admin, client_of):
    other = create_project("Storm")
    Project.objects.filter(pk=other.pk).update(name="Flood")
    for name in ("flood ", "Storm"):
        with pytest.raises(Conflict, match="already a project “Flood”"):
            create_project(name)
        fields = {"name": name, "language": "en", "answers_per_post": 3, "max_keywords": 5}
        page = client_of(admin).post("/projects/harbour/settings/", fields, format="multipart")
        assert "already a project" in page.text
        assert client_of(admin).patch("/api/v1/projects/harbour/", {"name": name}).status_code > 399


def test_a_name_that_an_earlier_version_gave_twice_is_not_guessed_at(project):
    create_project("Storm")
    Project.objects.update(name="Same")
    with pytest.raises(Conflict, match="harbour"):
        find_project("Same")


def test_an_archived_project_gives_out_no_posts_until_it_is_back(admin, annotator, client_of):
    add_posts(admin.project, 2)
    accept_guidelines(annotator)

    def posts_after(action):
        client_of(admin).post(f"/projects/harbour/{action}/")
        return client_of(annotator).post("/api/v1/projects/harbour/next/", {}).json()["next"]

    assert posts_after("archive") == []
    assert "Archived" in client_of(admin).get("/").text
    assert posts_after("unarchive")


@pytest.mark.parametrize("batch", [2000, 40], ids=["at once", "in steps"])
def test_deleting_the_demo_leaves_no_row_of_it(project, command, run_jobs, monkeypatch, batch):
    monkeypatch.setattr(lifecycle, "BATCH", batch)
    add_posts(project, 3)

    def rows():
        return {model: model._base_manager.count() for model in apps.get_models()}

    before = rows()
    load_demo([add_release, add_demo_query])
    with pytest.raises(InputError, match=r"answers: \d+, posts: 200.*Nothing was deleted"):
        command("projects", "delete", "Demo")
    assert "Deleted Demo" in command("projects", "delete", "demo", "--yes")
    assert rows() == before


def test_a_large_project_is_gone_at_once_and_erased_by_a_job(
    admin, client_of, run_jobs, monkeypatch
):
    monkeypatch.setattr(lifecycle, "BATCH", 4)
    add_posts(admin.project, 9)
    client, page = client_of(admin), "/projects/harbour/delete/"
    assert "not its name" in client.post(page, {"name": "Port"}, format="multipart").text
    assert client.post(page, {"name": "harbour"}, format="multipart").url == "/"
    assert client.get(page).status_code == 404
    again = add_person(create_project("Harbour"), "new", "admin").project
    run_jobs()
    assert (list(Project._base_manager.all()), Post.objects.count()) == ([again], 0)
