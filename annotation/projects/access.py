"""Roles, enforced the same way on every page and call that belongs to a project."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request

from annotation.accounts.models import User
from annotation.accounts.requests import UserRequest
from annotation.projects.catalogue import slug_for
from annotation.projects.members import add_member
from annotation.projects.models import Member, Project, Role
from kwtweet.errors import Forbidden, NotFound

Roles = tuple[Role, ...]
View = Callable[..., HttpResponseBase]

ADMINS: Roles = (Role.ADMIN,)
RESEARCHERS: Roles = (Role.ADMIN, Role.RESEARCHER)
# Not researchers: they see gold and extractors' output.
TAGGERS: Roles = (Role.ADMIN, Role.ANNOTATOR)
MEMBERS: Roles = tuple(Role)


class MemberRequest(UserRequest):
    member: Member


def projects_of(user: User) -> QuerySet[Project]:
    if user.is_site_admin:
        return Project.objects.all()
    return Project.objects.filter(members__user=user, members__role__in=MEMBERS)


def member_with_role(user: User, slug: str, roles: Roles) -> Member:
    slug = slug_for(slug)
    members = Member.objects.select_related("project").filter(user=user, project__slug=slug)
    member = next(iter(members), None)
    if user.is_site_admin and not (member and member.is_admin):
        project = Project.objects.filter(slug=slug).first()
        member = add_member(project, user, Role.ADMIN) if project else None
    if member is None or not member.role:
        # The same words whether or not it exists: its name may be private.
        raise NotFound(f"You belong to no project called {slug!r}.")
    if member.role not in roles:
        allowed = " and ".join(f"{role.value}s" for role in roles)
        raise Forbidden(f"This is for the project's {allowed}. Your role is {member.role}.")
    return member


def project_page(roles: Roles) -> Callable[[View], View]:
    """Turn the URL's `slug` into the view's `project` and `request.member`, for these roles."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: MemberRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
            request.member = member_with_role(request.user, slug, roles)
            return view(request, request.member.project, **kwargs)

        guarded.roles = roles  # type: ignore[attr-defined]
        return guarded

    return decorate


class ProjectAPIView(GenericAPIView):
    # A call under /api/v1/projects/<slug>/, for the `roles` that a subclass names. (A docstring
    # here would describe every call that has none of its own.)

    roles: Roles = ADMINS
    member: Member
    project: Project

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        assert isinstance(request.user, User)
        self.member = member_with_role(request.user, self.kwargs["slug"], self.roles)
        self.project = self.member.project

    def validated(self) -> dict[str, Any]:
        """The request's body, checked by `serializer_class`."""
        serializer = self.get_serializer(data=self.request.data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data
