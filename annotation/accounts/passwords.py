from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from annotation.accounts.models import User
from annotation.accounts.personal_links import replace_personal_link


def reset_path(user: User) -> str:
    """A link that sets the password once, within three days, or else a new personal link."""
    if not user.email:
        return replace_personal_link(user)
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("accounts:reset-confirm", args=[uid, default_token_generator.make_token(user)])
