"""Find and create projects by the names that people type."""

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from annotation.projects.models import Project
from kwtweet.errors import Conflict, InputError, NotFound, unknown

MAX_NAME = 100


def slug_for(name: str) -> str:
    return slugify(name.replace(".", "-"), allow_unicode=True)


def project_named(name: str) -> Project | None:
    """By its address, or else by its present name."""
    projects = Project.objects.all()
    return projects.filter(slug=slug_for(name)).first() or projects.filter(name=name).first()


def find_project(name: str) -> Project:
    if project := project_named(name):
        return project
    raise NotFound(unknown("project", name, Project.objects.values_list("slug", flat=True)))


def create_project(name: str, **fields: object) -> Project:
    slug = slug_for(name)
    if not slug or max(len(name), len(slug)) > MAX_NAME:
        raise InputError(
            f"A project's name needs a letter or digit, and at most {MAX_NAME} characters."
        )
    try:
        with transaction.atomic():
            return Project.objects.create(name=name.strip(), slug=slug, **fields)
    except IntegrityError:
        raise Conflict(f"There is already a project at the address {slug!r}.") from None


def find_or_create_project(name: str) -> Project:
    """For imports. Call it once there is something to store, so a failure leaves no project."""
    return project_named(name) or create_project(name)
