from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from kwtweet.errors import KWTweetError
from kwtweet.web.views import error_page

Handler = Callable[[HttpRequest], HttpResponse]


def behind_proxy(get_response: Handler) -> Handler:
    """Take the client's address from a trusted proxy, and its scheme from the public URL.

    The admin can go on using plain HTTP on loopback, so cookies are secure per request.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        meta = request.META
        if settings.PUBLIC_URL and meta.get("REMOTE_ADDR") in settings.TRUSTED_PROXIES:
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
        return None
