from pathlib import Path

from kwtweet.commands import KWTweetCommand
from kwtweet.server import backups
from kwtweet.server.database import ensure_database
from kwtweet.server.locks import sole_use_of_home


class Command(KWTweetCommand):
    help = "Replace the database with a backup, keeping a copy of what it replaces."

    def handle(self, file: Path) -> None:
        with sole_use_of_home():
            kept = backups.restore(file)
            ensure_database()
        self.say(f"Restored {file}.")
        if kept:
            self.note(f"The database it replaced is at {kept}.")
