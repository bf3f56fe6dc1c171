from kwtweet.commands import KWTweetCommand
from kwtweet.server.database import ensure_database


class Command(KWTweetCommand):
    help = "Create or migrate the database. Every command that needs it does this by itself."

    def handle(self) -> None:
        ensure_database()
