"""Members and invitations."""

import segno
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.campaign.forms import InvitationForm, MemberForm
from annotation.projects import invitations
from annotation.projects.access import ADMINS, MemberRequest, project_page
from annotation.projects.log import record_request
from annotation.projects.members import issue_reset, set_role
from annotation.projects.models import Project
from annotation.tagging.workload import workload
from kwtweet.web.forms import errors_on, form_data
from kwtweet.web.links import absolute, is_local
from kwtweet.web.pages import paginate


@project_page(ADMINS)
def people(request: MemberRequest, project: Project) -> HttpResponse:
    form = InvitationForm(form_data(request))
    if form.is_valid():
        invitation = invitations.invite(request.member, **form.cleaned_data)
        return redirect("campaign:invitation", project.slug, invitation.pk)
    members = project.members.annotate(answer_count=Count("answers")).order_by("name")
    context = {
        "form": form,
        "invitations": project.invitations.order_by("-pk"),
        "page": paginate(request, members),
    }
    return render(request, "campaign/people.html", context)


@project_page(ADMINS)
def invitation_page(request: MemberRequest, project: Project, invitation: int) -> HttpResponse:
    found = get_object_or_404(project.invitations, pk=invitation)
    link = absolute(found.get_absolute_url(), request)
    expected = workload(project).volunteers + found.max_uses - found.uses
    context = {
        "invitation": found,
        "link": link,
        "is_local": is_local(link),
        "qr_code": segno.make(link).svg_data_uri(light="#fff", omitsize=True),
        "workload": workload(project, expected),
    }
    return render(request, "campaign/invitation.html", context)


@project_page(ADMINS)
@require_POST
def revoke(request: MemberRequest, project: Project, invitation: int) -> HttpResponse:
    invitations.revoke(get_object_or_404(project.invitations, pk=invitation))
    messages.success(request, "The invitation is revoked.")
    return redirect("campaign:people", project.slug)


@project_page(ADMINS)
def member_page(request: MemberRequest, project: Project, member: int) -> HttpResponse:
    person = get_object_or_404(project.members.select_related("user"), pk=member)
    form = MemberForm(form_data(request), person)
    if form.is_valid():
        with errors_on(form):
            set_role(person, **form.cleaned_data)
            messages.success(request, f"{person} is updated.")
            is_self = person == request.member
            return (
                redirect("projects:list") if is_self else redirect("campaign:people", project.slug)
            )
    return render(request, "campaign/member.html", {"person": person, "form": form})


@project_page(ADMINS)
@require_POST
def reset_link(request: MemberRequest, project: Project, member: int) -> HttpResponse:
    person = get_object_or_404(project.members, pk=member)
    link = absolute(issue_reset(request.user, person), request)
    record_request(request.member, request, {})
    return render(request, "campaign/reset_link.html", {"person": person, "link": link})
