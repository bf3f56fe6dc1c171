from typing import Any

from rest_framework.response import Response
from rest_framework.views import exception_handler

from kwtweet.errors import KWTweetError


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, KWTweetError):
        return Response({"detail": str(error)}, status=error.status_code)
    return exception_handler(error, context)
