import json

import pytest
from django.core import serializers

from annotation.accounts.models import User
from annotation.accounts.tokens import token_owner
from annotation.projects import invitations, members
from annotation.projects.access import projects_of
from annotation.projects.catalogue import create_project, find_project
from annotation.tagging.answers import save_answer
from annotation.tagging.models import Answer
from kwtweet.errors import Conflict, InputError, NotFound
from tests.support.rows import add_person, add_posts
from tests.support.site import PASSWORD


def test_projects_are_found_as_people_type_them(db):
    project = create_project("Storm Marit v1.2")
    assert find_project("storm marit V1.2") == find_project("storm-marit-v1-2") == project
    with pytest.raises(NotFound, match=r"Unknown project 'strom'\. Choose from: storm-marit-v1-2"):
        find_project("strom")
    with pytest.raises(Conflict):
        create_project("storm-marit v1-2")
    with pytest.raises(InputError):
        create_project("🌊")


def test_users_add_and_token(project, command):
    added = command("users", "add", "Ana@example.org", "--project", "harbour", "--json")
    assert json.loads(added)["role"] == "annotator"
    command("users", "add", "ana@example.org", "--project", "harbour", "--role", "researcher")
    (token,) = command("users", "token", "ANA@example.org").splitlines()
    assert project.members.get().role == "researcher"
    assert token_owner(token).email == "ana@example.org"
    assert token not in serializers.serialize("json", token_owner(token).tokens.all())
    with pytest.raises(InputError, match="not an email address"):
        command("users", "add", "ana", "--project", "harbour")


def test_a_project_keeps_an_admin_and_a_former_one_cannot_return_by_link(project, admin):
    link = invitations.invite(admin, "admin", days=7, max_uses=1)
    with pytest.raises(Conflict, match="would have no admin"):
        members.set_role(admin, "annotator")
    add_person(project, "second", "admin")
    members.set_role(admin, "")
    link.refresh_from_db()
    assert link.closed_because == "revoked"


def test_an_admin_cannot_reset_an_account_that_reaches_further(admin, annotator, client_of):
    url = f"/projects/harbour/people/{annotator.pk}/reset-link/"
    assert "/reset/" in client_of(admin).post(url).text
    members.add_member(create_project("Other"), annotator.user, "admin")
    assert client_of(admin).post(url).status_code == 403


def test_deleting_an_account_leaves_its_answers_anonymous(project, annotator, client_of):
    add_posts(project, 1)
    save_answer(annotator, "1", ["ferry"])
    client = client_of(annotator)
    wrong = client.post("/account/delete/", {"password": "wrong"}, format="multipart")
    assert "not your password" in wrong.text
    client.post("/account/delete/", {"password": PASSWORD}, format="multipart")
    assert not User.objects.exists()
    answer = Answer.objects.counted(project).get()
    assert answer.keywords == ["ferry"]
    assert answer.member.name.startswith("anonymous-")


def test_access_to_a_companion_project_ends_with_access_to_its_parent(project, annotator):
    companion = create_project("Relevance", parent=project)
    members.add_member(companion, annotator.user, "annotator")
    members.set_role(annotator, "")
    assert not projects_of(annotator.user)
