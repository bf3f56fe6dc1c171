"""The one-time link that creates the first admin."""

from datetime import timedelta

from django.core import signing
from django.db import transaction
from django.urls import reverse

from annotation.accounts.models import User
from kwtweet.errors import NotFound

LINK_LIFETIME = timedelta(days=7)
_SALT = "first-admin"


def needs_admin() -> bool:
    return not User.objects.filter(is_site_admin=True).exists()


def setup_path() -> str | None:
    if not needs_admin():
        return None
    return reverse("accounts:setup", args=[signing.TimestampSigner(salt=_SALT, sep=".").sign("1")])


def check_link(token: str) -> None:
    if not needs_admin():
        raise NotFound("This link has been used: the site has its admin. Sign in instead.")
    try:
        signing.TimestampSigner(salt=_SALT, sep=".").unsign(token, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        raise NotFound(
            "This link is incomplete or too old. `kwtweet serve` prints a new one when it starts."
        ) from None


@transaction.atomic
def create_first_admin(token: str, email: str, password: str) -> User:
    """An account already added from the shell under this address becomes the admin's."""
    check_link(token)
    user, _ = User.objects.update_or_create(email=email, defaults={"is_site_admin": True})
    if user.password and user.has_usable_password():
        user.tokens.all().delete()  # whoever registered the address may not be its owner
    user.set_password(password)
    user.save()
    return user
