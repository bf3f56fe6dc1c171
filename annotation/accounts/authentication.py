from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotation.accounts.models import User
from annotation.accounts.tokens import token_owner


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, str]:
        if user := token_owner(key):
            return user, key
        raise AuthenticationFailed("This token is unknown, or was revoked.")
