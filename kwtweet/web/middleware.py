import logging
from collections.abc import Callable
from ipaddress import ip_address

from django.conf import settings
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from kwtweet.errors import KWTweetError
from kwtweet.web.views import error_page, unavailable

Handler = Callable[[HttpRequest], HttpResponse]

logger = logging.getLogger(__name__)


def behind_proxy(get_response: Handler) -> Handler:
    """Take the client's address from a trusted proxy, and its scheme from the public URL.

    The admin can go on using plain HTTP on loopback, so cookies are secure per request.
    """

    def is_proxy(address: str) -> bool:
        # No address: it came through a Unix socket, from this machine.
        return not address or any(
            ip_address(address) in network for network in settings.TRUSTED_PROXIES
        )

    def middleware(request: HttpRequest) -> HttpResponse:
        meta = request.META
        if settings.PUBLIC_URL and is_proxy(meta["REMOTE_ADDR"]):
            scheme, _, public_host = settings.PUBLIC_URL.partition("://")
            forwarded = meta.get("HTTP_X_FORWARDED_FOR", "")
            if forwarded or meta.get("HTTP_HOST") == public_host:
                meta["wsgi.url_scheme"] = scheme
            # Earlier entries come from the client, which can write anything there.
            meta["REMOTE_ADDR"] = forwarded.rpartition(",")[2].strip() or meta["REMOTE_ADDR"]
        response = get_response(request)
        if request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    return middleware


def private_by_default(get_response: Handler) -> Handler:
    """Keep pages out of caches, so the Back button of a shared computer shows nothing."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


class ErrorPages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, KWTweetError):
            return error_page(request, error.status_code, str(error))
        if isinstance(error, OperationalError):
            logger.error("The database refused %s: %s", request.method, error)
            return unavailable(request)
        return None
