"""Versions of the guidelines, and each member's acceptance of them."""

from importlib.resources import files

from django.db.models import QuerySet

from annotation.corpus.models import Post
from annotation.projects.locking import locked
from annotation.projects.models import Member, Project
from annotation.tagging.counting import count_surplus_again, recount
from annotation.tagging.models import Answer, Consent, Guidelines
from kwtweet.errors import Conflict, InputError

DEFAULT_WARNING = (
    "These posts come from social media, and some may be offensive or upsetting. "
    "You can skip or flag any post, and stop whenever you like."
)
DEFAULT_CONSENT = (
    "I take part voluntarily. My keywords, and the time I spend on each post, are stored. "
    "The keywords may be published in a research data set, without my name or email address. "
    "I can download my answers or delete my account at any time; the answers then stay, "
    "anonymously."
)


def current_guidelines(project: Project) -> Guidelines:
    defaults = {
        "text": files("annotation.tagging")
        .joinpath("default_guidelines.md")
        .read_text("utf-8")
        .strip(),
        "content_warning": DEFAULT_WARNING,
        "consent_text": DEFAULT_CONSENT,
    }
    version = project.guidelines_version
    return project.guidelines.get_or_create(version=version, defaults=defaults)[0]


def revise(project: Project, text: str, content_warning: str, consent_text: str) -> Guidelines:
    """Add a version, unless nothing changed."""
    typed = {"text": text, "content_warning": content_warning, "consent_text": consent_text}
    wording = {name: value.replace("\r\n", "\n").strip() for name, value in typed.items()}
    with locked(project):
        project.refresh_from_db()
        current = current_guidelines(project)
        if all(getattr(current, name) == value for name, value in wording.items()):
            return current
        project.guidelines_version += 1
        project.save(update_fields=["guidelines_version"])
        return project.guidelines.create(version=project.guidelines_version, **wording)


def accept_guidelines(member: Member, version: int) -> None:
    guidelines = current_guidelines(member.project)
    if version != guidelines.version:
        raise Conflict("The guidelines changed while you were reading. These are the new ones.")
    with locked(member.project):
        Consent.objects.get_or_create(member=member, guidelines=guidelines)
        member.read_version = version
        member.save(update_fields=["read_version"])


def count_from(project: Project, version: int) -> None:
    """Leave answers under earlier versions out of agreement and gold, and free their places."""
    if not 1 <= version <= project.guidelines_version:
        raise InputError(f"The guidelines have versions 1 to {project.guidelines_version}.")
    with locked(project):
        project.first_counted_version = version
        project.save(update_fields=["first_counted_version"])
        answered = Answer.objects.filter(member__project=project).values("post")
        recount(project, Post.objects.filter(pk__in=answered))
        count_surplus_again(project)


def set_goal(member: Member, goal: int) -> None:
    member.goal = goal
    member.save(update_fields=["goal"])


def all_versions(project: Project) -> QuerySet[Guidelines]:
    current_guidelines(project)  # the default is stored on first use
    return project.guidelines.order_by("-version")


def consents(project: Project) -> QuerySet[Consent]:
    given = Consent.objects.filter(member__project=project)
    return given.select_related("member", "guidelines").order_by("pk")
