from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from annotation.accounts import api, views

app_name = "accounts"
urlpatterns = [
    path("setup/<token>/", views.first_admin, name="setup"),
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
    path("reset/", views.AskForReset.as_view(), name="reset"),
    path("reset/<uidb64>/<token>/", views.SetPassword.as_view(), name="reset-confirm"),
    path("language/", login_not_required(set_language), name="language"),
    path("account/", views.account, name="account"),
    path("account/password/", views.ChangePassword.as_view(), name="password"),
    path("account/tokens/", views.create_token, name="create-token"),
    path("account/tokens/<int:token>/revoke/", views.revoke_token, name="revoke-token"),
    path("api/v1/tokens/", api.Tokens.as_view(), name="api-tokens"),
    path("api/v1/tokens/<int:token>/", api.RevokeToken.as_view(), name="api-revoke-token"),
]
