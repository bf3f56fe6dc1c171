"""The caller's own tokens. Signing in, passwords and deleting an account are for pages only."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.models import Token
from annotation.accounts.requests import APIView
from annotation.accounts.tokens import issue_token


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = Token
        fields = ["id", "hint", "created_at"]


class NewTokenSerializer(serializers.Serializer):
    token = serializers.CharField(help_text="Shown only this once.")


class TokenView(APIView):
    serializer_class = TokenSerializer
    lookup_url_kwarg = "token"

    def get_queryset(self) -> QuerySet[Token]:
        return self.user.tokens.order_by("pk")


class Tokens(TokenView, generics.ListAPIView):
    """The caller's API tokens."""

    @extend_schema(request=None, responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        return Response({"token": issue_token(self.user)}, status=201)


class RevokeToken(TokenView, generics.DestroyAPIView):
    """Revoke a token."""
