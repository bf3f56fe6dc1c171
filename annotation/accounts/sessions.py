from datetime import timedelta

from django.contrib.auth import login
from django.http import HttpRequest

from annotation.accounts.models import User

VOLUNTEER_SESSION = timedelta(days=365)


def sign_in(request: HttpRequest, user: User) -> None:
    """Someone with no password may not have kept their link, so their session lasts."""
    login(request, user)
    request.session.set_expiry(None if user.email else int(VOLUNTEER_SESSION.total_seconds()))
