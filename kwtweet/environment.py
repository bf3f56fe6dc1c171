"""Environment variables that can be wrong, each refused with its cure.

No message repeats a URL, which may hold a password.
"""

import os
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from kwtweet import home
from kwtweet.errors import InputError


def database() -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL", "").strip()
    if not url:
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": home.HOME / "kwtweet.sqlite3"}
    try:
        if url.startswith(("postgres://", "postgresql://", "sqlite:///")):
            return environ.Env.db_url_config(url)
    except ValueError:
        pass
    raise InputError(
        "DATABASE_URL must look like postgres://user:password@host:5432/name, with special "
        "characters in the password percent-encoded. Unset it to use SQLite."
    )


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "").strip()
    if url and not url.startswith(("redis://", "rediss://")):
        raise InputError(
            "REDIS_URL must look like redis://host:6379/0. Unset it to use the embedded queue."
        )
    return url


def mail() -> dict[str, Any]:
    url = os.environ.get("EMAIL_URL", "").strip()
    try:
        return environ.Env.email_url_config(url) if url else {}
    except (ImproperlyConfigured, ValueError):
        raise InputError("EMAIL_URL must look like smtp+tls://user:password@host:587.") from None


def spacy_models() -> dict[str, str]:
    listed = os.environ.get("KWTWEET_SPACY_MODELS", "")
    pairs = [pair.strip().partition("=") for pair in listed.split(",") if pair.strip()]
    if not all(language and model for language, _, model in pairs):
        raise InputError(
            "KWTWEET_SPACY_MODELS must look like pt=pt_core_news_sm,de=de_core_news_sm."
        )
    return {language: model for language, _, model in pairs}


def trusted_proxies() -> list[IPv4Network | IPv6Network]:
    listed = os.environ.get("KWTWEET_TRUSTED_PROXIES") or "127.0.0.1,::1"
    try:
        return [ip_network(proxy.strip(), strict=False) for proxy in listed.split(",")]
    except ValueError:
        raise InputError(
            f"KWTWEET_TRUSTED_PROXIES is {listed!r}. It must list addresses or networks, "
            "such as 127.0.0.1,172.30.0.0/24."
        ) from None


def job_silence_seconds() -> int:
    seconds = os.environ.get("KWTWEET_JOB_SILENCE_SECONDS") or "60"
    if not seconds.isdecimal() or not int(seconds):
        raise InputError(f"KWTWEET_JOB_SILENCE_SECONDS is {seconds!r}. Give a number, such as 60.")
    return int(seconds)
