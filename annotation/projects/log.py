"""The project's log. It is written where roles are checked, so no page or call can forget it."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from annotation.projects.models import Member, Project

# Only these are kept of what was sent: other fields may hold a post's text or a secret.
KEPT_FIELDS = (
    "action", "answers_per_post", "days", "everywhere", "group", "groups", "is_paused",
    "max_keywords", "max_uses", "resume", "role", "version", "withdraw",
)  # fmt: skip


def record_command(project: Project, action: str, **details: object) -> None:
    project.log.create(action=action, details=details)


def record_request(member: Member, request: HttpRequest, sent: Mapping[str, Any]) -> None:
    match = request.resolver_match
    assert match
    subject = {name: value for name, value in match.kwargs.items() if name != "slug"}
    kept = {name: str(sent[name])[:50] for name in KEPT_FIELDS if name in sent}
    if request.method in ("DELETE", "GET"):
        kept["how"] = "deleted" if request.method == "DELETE" else "downloaded"
    member.project.log.create(member=member, action=match.view_name, details=subject | kept)


def is_download(response: HttpResponseBase) -> bool:
    return response.get("Content-Disposition", "").startswith("attachment")
