from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from annotation.accounts.models import User


def reset_path(user: User) -> str:
    """A link that sets the password once, within three days."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("accounts:reset-confirm", args=[uid, default_token_generator.make_token(user)])
