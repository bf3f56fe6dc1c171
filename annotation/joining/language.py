from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.middleware.locale import LocaleMiddleware
from django.utils import translation

from annotation.projects.models import Role

_APPS = {"accounts", "joining", "tagging"}


class VolunteerLocaleMiddleware(LocaleMiddleware):
    """Pages that a volunteer can open follow the browser's language, or the switch.

    The others have no translation, so their direction, dates and numbers stay English too.
    """

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> None:
        match = request.resolver_match
        assert match
        if roles := getattr(getattr(view, "cls", view), "roles", None):
            is_translated = Role.ANNOTATOR in roles
        else:
            is_translated = match.app_name in _APPS or match.view_name == "projects:list"
        if not is_translated:
            request.is_english_only = True  # type: ignore[attr-defined]
            translation.activate(settings.LANGUAGE_CODE)

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        response = super().process_response(request, response)
        translation.deactivate()  # what this thread does next may not be a request
        return response
