"""Rate limits on the pages that strangers can reach."""

import hashlib
import ipaddress
import math
from typing import Any

from django.http import HttpRequest
from django.utils.translation import ngettext
from rest_framework.throttling import SimpleRateThrottle

from kwtweet.errors import KWTweetError


class TooManyTries(KWTweetError):
    status_code = 429


class Limit(SimpleRateThrottle):
    """At most `rate` (such as "10/minute") uses by the same `subject`."""

    duration: int

    def __init__(self, rate: str, *subject: str) -> None:
        self.rate = rate
        self.digest = hashlib.sha256(repr(subject).encode()).hexdigest()
        super().__init__()

    def get_cache_key(self, request: Any, view: Any) -> str:
        return f"limit:{self.digest}"

    def spend(self) -> None:
        if not self.allow_request(None, None):  # type: ignore[arg-type]
            minutes = math.ceil((self.history[-1] + self.duration - self.now) / 60)
            message = ngettext(
                "Please wait %(minutes)d minute and try again.",
                "Please wait %(minutes)d minutes and try again.",
                minutes,
            )
            raise TooManyTries(message % {"minutes": minutes})

    def refund(self) -> None:
        """Take the latest use back: a try that turned out to be honest does not count."""
        self.cache.set(self.key, self.cache.get(self.key, [])[1:], self.duration)


def client(request: HttpRequest) -> str:
    """Who is calling. One IPv6 subscriber has a whole /64 to choose addresses from."""
    address = request.META.get("REMOTE_ADDR", "")
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.ip_network((parsed, 64), strict=False))
