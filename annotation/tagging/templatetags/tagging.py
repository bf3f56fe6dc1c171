from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse

from annotation.accounts.models import User
from annotation.tagging.default_wording import translated

register = template.Library()
register.filter("default_translated", translated)
# A key of the session: the outboxes that the next page erases from the browser.
ERASED_OUTBOXES = "erased_outboxes"


def outboxes_of(user: User) -> list[dict[str, str]]:
    """Where this person's answers may be waiting in a browser: one place for each project."""
    return [
        {
            "project": slug,
            "annotator": name,
            "api": reverse("tagging:api-next", args=[slug]).removesuffix("next/"),
            "page": reverse("tagging:tag", args=[slug]),
        }
        for slug, name in user.memberships.values_list("project__slug", "name")
    ]


@register.simple_tag
def device_config(request: HttpRequest) -> dict[str, Any]:
    user = request.user
    return {
        "outboxes": outboxes_of(user) if isinstance(user, User) else [],
        "erased": request.session.pop(ERASED_OUTBOXES, []),
    }
