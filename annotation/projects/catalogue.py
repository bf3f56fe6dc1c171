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
    if project := Project.objects.filter(slug=slug_for(name)).first():
        return project
    named = _named(name)
    if len(named) > 1:  # earlier versions allowed it
        slugs = ", ".join(project.slug for project in named)
        raise Conflict(f"Several projects are called {name!r}. Choose from: {slugs}.")
    return named[0] if named else None


def find_project(name: str) -> Project:
    if project := project_named(name):
        return project
    raise NotFound(unknown("project", name, Project.objects.values_list("slug", flat=True)))


def check_name(name: str, project: Project | None = None) -> None:
    """Whoever types the name, or an address, must get one project. `project` is being renamed."""
    slug = slug_for(name)
    if not slug or max(len(name), len(slug)) > MAX_NAME:
        raise InputError(
            f"A project's name needs a letter or digit, and at most {MAX_NAME} characters."
        )
    if project and project.name == name:
        return
    for other in (*_named(name), *Project.objects.filter(slug=slug)):
        if other != project:
            raise Conflict(f"There is already a project “{other}”, at the address {other.slug!r}.")


def create_project(name: str, **fields: object) -> Project:
    check_name(name)
    slug = slug_for(name)
    try:
        with transaction.atomic():
            return Project.objects.create(name=name.strip(), slug=slug, **fields)
    except IntegrityError:
        raise Conflict(f"There is already a project at the address {slug!r}.") from None


def find_or_create_project(name: str) -> Project:
    """For imports. Call it once there is something to store, so a failure leaves no project."""
    return project_named(name) or create_project(name)


def _named(name: str) -> list[Project]:
    return [each for each in Project.objects.all() if slug_for(each.name) == slug_for(name)]
