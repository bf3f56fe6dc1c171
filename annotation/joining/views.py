from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.accounts.forms import NewAccountForm
from annotation.accounts.models import User
from annotation.accounts.requests import UserRequest
from annotation.joining.forms import DeleteAccountForm
from annotation.projects import invitations, members
from annotation.projects.access import projects_of
from kwtweet.errors import InputError, NotFound
from kwtweet.web.forms import errors_on, form_data
from kwtweet.web.limits import Limit, client


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST spends the invitation: chat apps fetch links to preview them."""
    try:
        invitation = invitations.find_invitation(token)
    except NotFound:
        Limit("30/hour", "unknown invitation", client(request)).spend()
        raise
    user = request.user if isinstance(request.user, User) else None
    if user and projects_of(user).contains(invitation.project):
        return redirect(invitation.project)
    invitations.check_open(invitation)
    form = NewAccountForm(form_data(request))
    if request.method == "POST":
        Limit("200/hour", "join", client(request)).spend()
        if user:
            return redirect(invitations.accept(invitation, user).project)
        if form.is_valid():
            with errors_on(form):
                login(request, invitations.register(invitation, **form.cleaned_data))
                return redirect(invitation.project)
    return render(request, "joining/join.html", {"invitation": invitation, "form": form})


def delete_account(request: UserRequest) -> HttpResponse:
    form = DeleteAccountForm(form_data(request))
    if form.is_valid():
        Limit("5/minute", "delete account", request.user.email).spend()
        with errors_on(form):
            if not request.user.check_password(form.cleaned_data["password"]):
                raise InputError("That is not your password.")
            members.delete_account(request.user)
            logout(request)
            messages.success(request, "Your account is deleted. Thank you for your work.")
            return redirect("accounts:sign-in")
    return render(request, "joining/delete_account.html", {"form": form})
