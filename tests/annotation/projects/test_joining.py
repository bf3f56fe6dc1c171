from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from annotation.accounts.models import User
from annotation.projects import invitations, members
from annotation.projects.catalogue import create_project
from annotation.projects.models import Invitation, Member
from tests.support.rows import add_person
from tests.support.site import PASSWORD


@pytest.fixture
def link(admin):
    return invitations.invite(admin, "annotator", days=7, max_uses=2).get_absolute_url()


def join(link, email):
    return Client().post(link, {"email": email, "password": PASSWORD}, follow=True)


def test_one_form_leads_to_the_guidelines(project, link):
    assert join(link, "Ana@Example.org").request["PATH_INFO"].endswith("/guidelines/")
    assert project.members.get(user__email="ana@example.org").role == "annotator"


def test_a_link_preview_spends_nothing_and_the_limit_holds(client, link):
    assert [client.get(link).status_code for _ in range(5)] == [200] * 5
    statuses = [join(link, f"{name}@example.org").status_code for name in "abc"]
    assert statuses == [200, 200, 403]
    assert not User.objects.filter(email="c@example.org").exists()


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"is_revoked": True}, "revoked"), ({"expires_at": timezone.now() - timedelta(1)}, "expired")],
)
def test_a_closed_invitation_says_why(link, change, reason):
    Invitation.objects.update(**change)
    assert f"This invitation is {reason}" in join(link, "ana@example.org").text


def test_a_taken_address_is_sent_to_sign_in_and_spends_nothing(link, annotator):
    assert "already has an account" in join(link, annotator.user.email).text
    assert Invitation.objects.get().uses == 0


def test_someone_from_another_project_joins_with_one_press(project, link, client_of):
    outsider = add_person(create_project("Other"), "outsider")
    client_of(outsider).post(link)
    assert project.members.get(user=outsider.user).role == "annotator"


def test_a_link_neither_changes_a_role_nor_readmits_a_removed_member(
    link, researcher, annotator, client_of
):
    members.set_role(annotator, "")
    assert client_of(annotator).post(link).status_code == 403
    client_of(researcher).post(link)
    assert Member.objects.get(pk=researcher.pk).role == "researcher"
    assert Invitation.objects.get().uses == 0


def test_typing_an_imported_annotators_address_does_not_claim_their_answers(project, link):
    imported = project.members.create(name="ana@example.org")
    join(link, "ana@example.org")
    assert project.members.get(user__email="ana@example.org") != imported


def test_guessing_links_is_limited(client, db):
    assert [client.get(f"/join/{n}/").status_code for n in range(31)] == [404] * 30 + [429]
