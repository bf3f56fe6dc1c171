"""Requests and calls that have passed the sign-in check."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest
from rest_framework.generics import GenericAPIView
from rest_framework.serializers import BaseSerializer

from annotation.accounts.models import User
from kwtweet.options import refuse_unknown


class UserRequest(HttpRequest):
    user: User


class APIView(GenericAPIView):
    body: Mapping[str, Any] = {}

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def validated(self, kind: type[BaseSerializer] | None = None, **options: Any) -> dict[str, Any]:
        """The request's body, checked by `kind` or else by `serializer_class`."""
        serializer = (kind or self.get_serializer)(data=self.request.data, **options)
        serializer.is_valid(raise_exception=True)
        refuse_unknown(set(self.request.data) - {"csrfmiddlewaretoken"}, serializer.fields)  # type: ignore[attr-defined]
        self.body = serializer.validated_data
        return serializer.validated_data
