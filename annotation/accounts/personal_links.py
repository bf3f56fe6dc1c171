"""The link that signs in a volunteer who has no email address or password.

It signs the random value that stands in for their password. So nothing else is stored, the
database alone opens nothing, and a new value or a real password ends the link and all sessions.
"""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from annotation.accounts.models import User


def personal_path(user: User) -> str:
    return reverse("joining:personal-link", args=[_token(user)])


def replace_personal_link(user: User) -> str:
    user.set_unusable_password()
    user.save(update_fields=["password"])
    user.tokens.all().delete()  # whoever had the old link could have made one
    return personal_path(user)


def link_owner(token: str) -> User | None:
    pk = token.partition("-")[0]
    if not (pk.isascii() and pk.isdigit() and len(pk) < 19):
        return None
    user = User.objects.filter(pk=pk, email=None, is_active=True).first()
    return user if user and constant_time_compare(token, _token(user)) else None


def _token(user: User) -> str:
    signature = salted_hmac("personal-link", f"{user.pk} {user.password}", algorithm="sha256")
    return f"{user.pk}-{signature.hexdigest()[:32]}"
