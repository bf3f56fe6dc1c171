from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.middleware.locale import LocaleMiddleware
from django.utils import translation

from annotation.projects.models import Role


class VolunteerLocaleMiddleware(LocaleMiddleware):
    """Pages that a volunteer can open follow the browser's language, or the switch.

    The others have no translation, so their direction, dates and numbers stay English too.
    """

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> None:
        if not _is_for_volunteers(request, view):
            request.is_english_only = True  # type: ignore[attr-defined]
            translation.activate(settings.LANGUAGE_CODE)

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        response = super().process_response(request, response)
        translation.deactivate()  # what this thread does next may not be a request
        return response


def _is_for_volunteers(request: HttpRequest, view: Any) -> bool:
    if roles := getattr(getattr(view, "cls", view), "roles", None):
        return Role.ANNOTATOR in roles
    match = request.resolver_match
    assert match
    if match.view_name == "projects:list":
        return not getattr(request.user, "is_site_admin", False)
    return match.app_name in ("accounts", "joining", "tagging") and match.url_name != "setup"
