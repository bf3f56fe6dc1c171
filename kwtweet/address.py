"""The settings that follow from where the site is reached."""

from typing import Any
from urllib.parse import urlsplit

from kwtweet.errors import InputError

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")


def address_settings(public_url: str, host: str = "127.0.0.1") -> dict[str, Any]:
    # A server that listens beyond loopback is reached by names and addresses it cannot know.
    hosts = ["127.0.0.1", "localhost", "[::1]"] if host in LOOPBACK_HOSTS else ["*"]
    if not public_url:
        return {"PUBLIC_URL": "", "ALLOWED_HOSTS": hosts, "CSRF_TRUSTED_ORIGINS": []}
    url = urlsplit(public_url.strip().lower())
    if url.scheme not in ("http", "https") or not url.hostname or url.path.strip("/") or url.query:
        raise InputError(
            f"The public URL {public_url!r} must be a scheme and a host with no path, "
            "such as https://tagging.example.org."
        )
    default_port = ":443" if url.scheme == "https" else ":80"
    origin = f"{url.scheme}://{url.netloc.removesuffix(default_port)}"
    return {
        "PUBLIC_URL": origin,
        "ALLOWED_HOSTS": [*hosts, f"[{url.hostname}]" if ":" in url.hostname else url.hostname],
        "CSRF_TRUSTED_ORIGINS": [origin],
    }
