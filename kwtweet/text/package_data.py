"""Word lists that other packages bundle. They are read as data, as the packages import slowly."""

from importlib.metadata import distribution
from pathlib import Path

from kwtweet.errors import KWTweetError


def package_file(package: str, name: str) -> bytes:
    path = Path(str(distribution(package).locate_file(f"{package}/{name}")))
    if not path.is_file():
        raise KWTweetError(f"{path} is missing. Install KWTweet again, to get a whole {package}.")
    return path.read_bytes()
