import pytest
from django.test import Client

from annotation.accounts.models import User
from annotation.accounts.personal_links import personal_path
from annotation.projects import members
from kwtweet.errors import Conflict
from tests.support.site import PASSWORD


@pytest.fixture
def volunteer(project):
    return members.add_member(project, User.objects.create_volunteer(), "annotator")


def is_signed_in(client):
    return client.get("/account/").status_code == 200


def opened(link):
    client = Client()
    client.post(link)
    return client


def test_the_link_signs_in_any_number_of_devices_but_not_a_preview(volunteer, client):
    link = personal_path(volunteer.user)
    assert f"Continue as {volunteer.name}" in client.get(link).text
    assert not is_signed_in(client)
    devices = [opened(link), opened(link)]
    assert all(map(is_signed_in, devices))
    assert link in devices[0].get("/account/").text
    assert devices[0].session.get_expiry_age() > 300 * 24 * 3600


def test_a_wrong_link_opens_nothing(volunteer, admin):
    link, other = personal_path(volunteer.user), User.objects.create_volunteer()
    wrong = [
        link[:-2] + "/",
        link.replace(f"/{volunteer.user.pk}-", f"/{other.pk}-"),
        personal_path(admin.user),
        *(f"/me/{token}/" for token in ("x", "²-a", "9" * 30)),
    ]
    assert [Client().post(link).status_code for link in wrong] == [404] * len(wrong)


def test_an_admin_replaces_the_link_which_signs_out_whoever_had_it(volunteer, admin, client_of):
    old = personal_path(volunteer.user)
    finder = opened(old)
    finder.post("/account/tokens/")
    reply = client_of(admin).post(f"/api/v1/projects/harbour/members/{volunteer.pk}/reset-link/")
    assert not is_signed_in(finder)
    assert not is_signed_in(opened(old))
    assert not volunteer.user.tokens.exists()
    assert is_signed_in(opened(reply.json()["link"]))


def test_its_owner_replaces_the_link_and_stays_signed_in(volunteer):
    old = personal_path(volunteer.user)
    here, there = opened(old), opened(old)
    assert old not in here.post("/account/link/", follow=True).text
    assert (is_signed_in(here), is_signed_in(there)) == (True, False)


def test_a_password_takes_the_links_place_and_the_name_stays(volunteer, admin):
    link, name = personal_path(volunteer.user), volunteer.name
    client = opened(link)
    with pytest.raises(Conflict, match="email address and a password"):
        members.set_role(volunteer, "researcher")
    form = {"email": admin.user.email, "password": PASSWORD}
    assert "already has an account" in client.post("/account/add-password/", form).text
    client.post("/account/add-password/", form | {"email": "Ana@example.org"})
    assert is_signed_in(client)
    assert not is_signed_in(opened(link))
    assert Client().login(username="ana@example.org", password=PASSWORD)
    assert User.objects.get(email="ana@example.org").memberships.get().name == name
