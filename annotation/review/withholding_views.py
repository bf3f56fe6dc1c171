"""The page and the call with which an admin sees that they are tagging, and stops."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.projects.access import ADMINS, MemberRequest, ProjectAPIView, project_page
from annotation.projects.models import Member, Project
from annotation.review.withholding import is_tagging, stop_tagging, withheld_from
from kwtweet.web.pages import back


@project_page(ADMINS)
def page(request: MemberRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        stop_tagging(request.member)
        messages.success(request, "You have stopped tagging, and now see every post.")
        return back(request, request.path)
    return render(request, "review/withholding.html", _state(request.member))


class WithholdingSerializer(serializers.Serializer):
    is_tagging = serializers.BooleanField()
    withheld = serializers.IntegerField(help_text="Posts that the caller could still be given.")


class Withholding(ProjectAPIView):
    """Whether posts are withheld from the caller because they are tagging. DELETE stops that."""

    roles = ADMINS
    serializer_class = WithholdingSerializer

    def get(self, request: Request, **kwargs: Any) -> Response:
        return Response(_state(self.member))

    def delete(self, request: Request, **kwargs: Any) -> Response:
        stop_tagging(self.member)
        return Response(status=204)


def _state(member: Member) -> dict[str, Any]:
    return {"is_tagging": is_tagging(member), "withheld": withheld_from(member).count()}
