from pathlib import Path

from kwtweet.commands import KWTweetCommand
from kwtweet.server.restoring import restore


class Command(KWTweetCommand):
    help = "Replace the database with a backup, keeping a copy of what it replaces."

    def handle(self, file: Path) -> None:
        restore(file, lambda kept: self.note(f"The database that it replaces is kept at {kept}."))
        self.say(f"Restored {file}.")
