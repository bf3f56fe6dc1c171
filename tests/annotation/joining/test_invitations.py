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


@pytest.fixture
def researchers_link(admin):
    return invitations.invite(admin, "researcher", days=7, max_uses=2).get_absolute_url()


def join(link, email=None):
    return Client().post(link, {"email": email, "password": PASSWORD} if email else {}, follow=True)


def test_one_button_leads_to_the_guidelines_and_a_personal_link(project, link):
    page = join(link)
    assert page.request["PATH_INFO"].endswith("/guidelines/")
    assert "/me/" in page.text
    member = project.members.get(role="annotator")
    assert (member.user.email, member.name[:10]) == (None, "volunteer-")


def test_a_double_tap_makes_one_account_and_signs_it_in(link):
    page = Client().get(link)
    form = {"csrfmiddlewaretoken": str(page.context["csrf_token"])}
    browsers = [Client(), Client()]  # the second has not seen the first reply
    for browser in browsers:
        assert browser.post(link, form, follow=True).request["PATH_INFO"].endswith("/guidelines/")
    assert Invitation.objects.get().uses == User.objects.filter(email=None).count() == 1


def test_a_link_preview_spends_nothing_and_the_limit_holds(client, link):
    assert [client.get(link).status_code for _ in range(5)] == [200] * 5
    assert [join(link).status_code for _ in range(3)] == [200, 200, 403]
    assert User.objects.filter(email=None).count() == 2


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"is_revoked": True}, "revoked"),
        ({"uses": 2}, "used up"),
        ({"expires_at": timezone.now() - timedelta(1)}, "expired"),
    ],
)
def test_a_closed_invitation_says_why_and_tells_members_to_sign_in(link, change, reason):
    Invitation.objects.update(**change)
    page = join(link).text
    assert f"This invitation is {reason}" in page
    assert "Already joined?" in page


def test_a_researcher_needs_an_address_and_a_password(project, researchers_link):
    assert "This field is required" in join(researchers_link).text
    join(researchers_link, "Ana@Example.org")
    assert project.members.get(user__email="ana@example.org").role == "researcher"


def test_a_volunteer_who_joins_elsewhere_as_a_researcher_gives_them_too(researchers_link, client):
    user = User.objects.create_volunteer()
    client.force_login(user)
    assert client.post(researchers_link).status_code == 200
    assert not user.memberships.exists()
    client.post(researchers_link, {"email": "ana@example.org", "password": PASSWORD})
    assert user.memberships.get().name == "ana@example.org"
    assert "ana@example.org" in client.get("/account/").text


def test_a_taken_address_is_sent_to_sign_in_and_spends_nothing(researchers_link, annotator):
    assert "already has an account" in join(researchers_link, annotator.user.email).text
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


def test_typing_an_imported_annotators_address_does_not_claim_their_answers(
    project, researchers_link
):
    imported = project.members.create(name="ana@example.org")
    join(researchers_link, "ana@example.org")
    assert project.members.get(user__email="ana@example.org") != imported


def test_guessing_links_is_limited(client, db):
    assert [client.get(f"/join/{n}/").status_code for n in range(31)] == [404] * 30 + [429]
