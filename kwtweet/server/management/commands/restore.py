from pathlib import Path

from kwtweet.commands import KWTweetCommand
from kwtweet.server import backups
from kwtweet.server.database import check_nobody_is_connected, ensure_database
from kwtweet.server.locks import sole_use_of_home


class Command(KWTweetCommand):
    help = "Replace the database with a backup, keeping a copy of what it replaces."

    def handle(self, file: Path) -> None:
        backups.check(file)
        with sole_use_of_home():
            if not backups.on_sqlite():
                ensure_database()
                check_nobody_is_connected()
            kept = backups.restore(file)
        self.say(f"Restored {file}.")
        if kept:
            self.note(f"The database it replaced is at {kept}.")
