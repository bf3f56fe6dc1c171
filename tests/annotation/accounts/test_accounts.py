import re

from django.test import Client

from annotation.accounts.models import User
from annotation.accounts.passwords import reset_path
from annotation.accounts.setup import setup_path
from annotation.accounts.tokens import token_owner
from tests.support.site import PASSWORD

NEW = "a different phrase"


def sign_in(email, password=PASSWORD, address="203.0.113.1"):
    form = {"username": email, "password": password}
    return Client().post("/sign-in/", form, REMOTE_ADDR=address).status_code


def set_password(link):
    client = Client()
    form = client.get(link, follow=True).request["PATH_INFO"]
    return client.post(form, {"new_password1": NEW, "new_password2": NEW}).status_code


def test_the_setup_link_works_once(client, db):
    link, form = setup_path(), {"email": "a@example.org", "password": PASSWORD}
    assert client.post(link[:-3] + "/", form).status_code == 404
    assert "too common" in client.post(link, form | {"password": "password"}).text
    assert client.post(link, form).status_code == 302
    assert Client().post(link, form | {"email": "b@example.org"}).status_code == 404
    assert User.objects.get().is_site_admin
    assert setup_path() is None


def test_signing_in_ignores_letter_case_and_is_not_limited_when_it_succeeds(annotator):
    assert [sign_in(" Annotator@example.org") for _ in range(8)] == [302] * 8


def test_guessing_a_password_is_limited_without_locking_the_owner_out(annotator):
    email = annotator.user.email
    assert [sign_in(email, "guess") for _ in range(6)] == [200] * 5 + [429]
    assert sign_in(email) == 429
    assert sign_in(email, address="203.0.113.2") == 302


def test_changing_the_password(annotator, client_of):
    form = {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW}
    client_of(annotator).post("/account/password/", form, format="multipart")
    assert sign_in(annotator.user.email, NEW) == 302


def test_a_reset_link_works_once(annotator):
    link = reset_path(annotator.user)
    assert set_password(link) == 302
    assert sign_in(annotator.user.email, NEW) == 302
    assert "no longer works" in Client().get(link).text


def test_without_mail_the_reset_page_points_to_the_admin(client, annotator, mailoutbox):
    assert "Ask your project" in client.post("/reset/", {"email": annotator.user.email}).text
    assert not mailoutbox


def test_with_mail_the_link_names_the_public_url_and_is_limited(
    client, annotator, settings, mailoutbox
):
    settings.MAIL_CONFIGURED, settings.PUBLIC_URL = True, "https://tag.example.org"
    statuses = [client.post("/reset/", {"email": annotator.name}).status_code for _ in range(4)]
    assert statuses == [302, 302, 302, 429]
    assert set_password(re.search(r"https://tag.example.org(\S+)", mailoutbox[0].body)[1]) == 302


def test_a_token_is_shown_once_and_can_be_revoked(annotator, researcher, client_of):
    page = client_of(annotator).post("/account/tokens/", follow=True)
    token = re.search(r'value="(kwt_[^"]+)', page.text)[1]
    assert token not in client_of(annotator).get("/account/").text
    revoke = f"/account/tokens/{annotator.user.tokens.get().pk}/revoke/"
    assert client_of(researcher).post(revoke).status_code == 404
    assert token_owner(token) == annotator.user
    client_of(annotator).post(revoke)
    assert token_owner(token) is None


def test_reloading_after_a_new_token_makes_no_other(annotator, client):
    client.force_login(annotator.user)
    page = client.post("/account/tokens/", follow=True)
    assert "Copy this token now" in page.text
    assert "Copy this token now" not in client.get(page.request["PATH_INFO"]).text
    assert annotator.user.tokens.count() == 1
