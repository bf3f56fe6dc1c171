from django.http import HttpRequest

from annotation.accounts.models import User


class UserRequest(HttpRequest):
    """A request that has passed the sign-in check."""

    user: User
