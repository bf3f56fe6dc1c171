from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

PASSWORD_HELP = _("At least 8 characters, and not a common one.")


class NewAccountForm(forms.Form):
    email = forms.EmailField(
        label=_("Email"),
        max_length=254,
        help_text=_("You sign in with it."),
        widget=forms.EmailInput({"autocomplete": "username"}),
    )
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        validators=[validate_password],
        help_text=PASSWORD_HELP,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_email(self) -> str:
        return self.cleaned_data["email"].lower()


class SignInForm(auth_forms.AuthenticationForm):
    username = forms.CharField(
        label=_("Email"), widget=forms.EmailInput({"autocomplete": "username", "autofocus": True})
    )
    error_messages = auth_forms.AuthenticationForm.error_messages | {
        "invalid_login": _("That email and password do not match an account.")
    }


class SetPasswordForm(auth_forms.SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].label = _("New password again")
        self.fields["new_password2"].help_text = ""


class ChangePasswordForm(SetPasswordForm, auth_forms.PasswordChangeForm):
    pass
