from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.accounts import forms, setup
from annotation.accounts.requests import UserRequest
from annotation.accounts.tokens import issue_token
from kwtweet.web.forms import form_data
from kwtweet.web.limits import Limit, client


class SignIn(auth_views.LoginView):
    form_class = forms.SignInForm
    template_name = "accounts/sign_in.html"
    extra_context = {"needs_admin": setup.needs_admin}

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        email = request.POST.get("username", "").strip().lower()
        # A class behind one address must get in, and a stranger must not lock an account at will.
        limits = [
            Limit("5/minute", "sign-in", client(request), email),
            Limit("100/hour", "sign-in from", client(request)),
            Limit("200/hour", "sign-in as", email),
        ]
        for limit in limits:
            limit.spend()
        response = super().post(request, *args, **kwargs)
        if isinstance(response, HttpResponseRedirect):
            for limit in limits:
                limit.refund()
        return response


class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):
    form_class = forms.ChangePasswordForm
    template_name = "accounts/password.html"
    success_url = reverse_lazy("accounts:account")
    success_message = _("Your password is changed.")


class AskForReset(auth_views.PasswordResetView):
    template_name = "accounts/reset.html"
    subject_template_name = "accounts/reset_subject.txt"
    email_template_name = "accounts/reset_mail.txt"
    success_url = reverse_lazy("accounts:sign-in")

    @staticmethod
    def can_mail() -> bool:
        # A link built from the request's Host header would go wherever a stranger chose.
        return settings.MAIL_CONFIGURED and bool(settings.PUBLIC_URL)

    def form_valid(self, form: Any) -> HttpResponse:
        if not self.can_mail():
            return self.form_invalid(form)
        Limit("20/hour", "reset from", client(self.request)).spend()
        Limit("3/hour", "reset of", form.cleaned_data["email"].lower()).spend()
        url = urlsplit(settings.PUBLIC_URL)
        form.save(
            domain_override=url.netloc,
            use_https=url.scheme == "https",
            subject_template_name=self.subject_template_name,
            email_template_name=self.email_template_name,
        )
        messages.success(self.request, _("If that address has an account, a link is on its way."))
        return redirect(self.get_success_url())


class SetPassword(SuccessMessageMixin, auth_views.PasswordResetConfirmView):
    form_class = forms.SetPasswordForm
    template_name = "accounts/password.html"
    post_reset_login = True
    success_url = reverse_lazy("projects:list")
    success_message = _("Your password is set.")


@login_not_required
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    setup.check_link(token)
    form = forms.NewAccountForm(form_data(request))
    if form.is_valid():
        login(request, setup.create_first_admin(token, **form.cleaned_data))
        return redirect("projects:list")
    return render(request, "accounts/setup.html", {"form": form})


def account(request: UserRequest) -> HttpResponse:
    new_token = request.session.pop("new_token", "")
    context = {"tokens": request.user.tokens.order_by("created_at"), "new_token": new_token}
    return render(request, "accounts/account.html", context)


@require_POST
def create_token(request: UserRequest) -> HttpResponse:
    request.session["new_token"] = issue_token(request.user)
    return redirect("accounts:account")


@require_POST
def revoke_token(request: UserRequest, token: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=token).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("accounts:account")
