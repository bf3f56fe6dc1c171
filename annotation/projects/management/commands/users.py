from typing import Annotated

from django_typer.management import command
from typer import Option

from annotation.accounts.passwords import reset_path
from annotation.accounts.setup import setup_path
from annotation.accounts.tokens import issue_token
from annotation.projects.commands import ProjectOption, open_project
from annotation.projects.log import record
from annotation.projects.members import add_by_email, find_user
from annotation.projects.models import Role
from kwtweet.commands import JsonOption, KWTweetCommand
from kwtweet.errors import Conflict
from kwtweet.server.database import ensure_database
from kwtweet.web.links import absolute


class Command(KWTweetCommand):
    help = "Add people to a project; issue tokens and password links."

    @command()
    def add(
        self,
        email: str,
        project: ProjectOption,
        role: Annotated[Role, Option(case_sensitive=False)] = Role.ANNOTATOR,
        as_json: JsonOption = False,
    ) -> None:
        """Give someone a role in a project, creating their account if need be."""
        member, user = add_by_email(open_project(project), email, role)
        record(member.project, "users:add", member=member.pk, role=member.role)
        link = None if user.has_usable_password() else absolute(reset_path(user))
        if as_json:
            added = {"email": user.email, "project": member.project.slug, "role": member.role}
            self.say_json(added | {"password_link": link})
            return
        self.say(f"{user.email} is now {member.role} in {member.project.slug}.")
        if link:
            self.say(f"They can set a password at {link}")

    @command()
    def token(self, email: str) -> None:
        """Print a new API token."""
        ensure_database()
        self.say(issue_token(find_user(email)))

    @command()
    def reset(self, email: str) -> None:
        """Print a one-time link that sets a new password."""
        ensure_database()
        self.say(absolute(reset_path(find_user(email))))

    @command()
    def setup(self) -> None:
        """Print the one-time link that creates the site's admin, as `serve` does."""
        ensure_database()
        if not (path := setup_path()):
            raise Conflict("The site has its admin. `users reset EMAIL` sets a new password.")
        self.say(absolute(path))
