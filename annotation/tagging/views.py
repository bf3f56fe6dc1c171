"""An annotator's pages."""

from typing import Any

import orjson
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation.accounts.requests import UserRequest
from annotation.projects.access import TAGGERS, MemberRequest, project_page
from annotation.projects.models import Project
from annotation.tagging.answers import MAX_KEYWORD_LENGTH
from annotation.tagging.api import OwnAnswerSerializer, own_answers
from annotation.tagging.forms import GoalForm
from annotation.tagging.guidelines import set_goal
from annotation.tagging.models import Answer
from kwtweet.web.forms import form_data
from kwtweet.web.pages import download, paginate

STEPS_BACK = 20


def _limits(project: Project) -> dict[str, Any]:
    return {"maxKeywords": project.max_keywords, "maxLength": MAX_KEYWORD_LENGTH}


@project_page(TAGGERS)
@ensure_csrf_cookie
def tag(request: MemberRequest, project: Project) -> HttpResponse:
    member = request.member
    if member.read_version != project.guidelines_version:
        return redirect("tagging:guidelines", project.slug)
    answers = own_answers(member).exclude(post__text="")
    to_correct = answers.filter(post__external_id=request.GET.get("post", ""))
    config = _limits(project) | {
        "api": reverse("tagging:api-next", args=[project.slug]).removesuffix("next/"),
        "annotator": member.name,
        "guidelines": member.read_version,
        "goal": member.goal,
        "answered": member.answers.count(),
        "earlier": OwnAnswerSerializer(to_correct or answers[:STEPS_BACK], many=True).data,
        "correcting": bool(to_correct),
    }
    return render(request, "tagging/tag.html", {"config": config})


@project_page(TAGGERS)
def practice(request: MemberRequest, project: Project) -> HttpResponse:
    posts = list(project.practice_posts.values("text", "keywords", "explanation"))
    if not posts or not request.member.read_version:
        return redirect("tagging:tag", project.slug)
    return render(request, "tagging/practice.html", {"config": _limits(project) | {"posts": posts}})


@project_page(TAGGERS)
def progress(request: MemberRequest, project: Project) -> HttpResponse:
    form = GoalForm(form_data(request), initial={"goal": request.member.goal or None})
    if form.is_valid():
        set_goal(request.member, form.cleaned_data["goal"])
        messages.success(request, "Your goal is set.")
        return redirect("tagging:progress", project.slug)
    context = {"form": form, "page": paginate(request, own_answers(request.member))}
    return render(request, "tagging/progress.html", context)


def my_answers(request: UserRequest) -> HttpResponse:
    answers = Answer.objects.filter(member__user=request.user).order_by("pk")
    columns = {
        "project": "member__project__slug",
        "id": "post__external_id",
        "keywords": "keywords",
        "seconds": "seconds",
        "answered_at": "created_at",
    }
    lines = (
        orjson.dumps(dict(zip(columns, row, strict=True)), option=orjson.OPT_APPEND_NEWLINE)
        for row in answers.values_list(*columns.values())
    )
    return download(b"".join(lines), "my-answers.jsonl", "application/jsonl")
