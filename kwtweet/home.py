"""The folder that holds an installation's database, queue, secret and backups."""

import os
import secrets
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_data_path

HOME = Path(os.environ.get("KWTWEET_HOME") or user_data_path("kwtweet")).expanduser().resolve()


def folder(name: str = "") -> Path:
    """The home folder, or one inside it, created if need be and private to its owner."""
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    if name:
        (HOME / name).mkdir(mode=0o700, exist_ok=True)
        make_private(HOME / name)
    return HOME / name


def make_private(path: Path) -> None:
    """A home folder that was there before may be open to others, and is not ours to close."""
    with suppress(FileNotFoundError, PermissionError):
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


@cache
def secret_key() -> str:
    from filelock import FileLock  # slow to import, and commands on files never ask for the key

    path = folder() / "secret-key"
    with FileLock(folder("locks") / "secret-key"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
