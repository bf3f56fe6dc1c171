import orjson
from django.http import HttpResponse

from annotation.accounts.requests import UserRequest
from annotation.tagging.models import Answer
from kwtweet.web.pages import download


def my_answers(request: UserRequest) -> HttpResponse:
    answers = Answer.objects.filter(member__user=request.user).order_by("pk")
    rows = answers.values_list(
        "member__project__slug", "post__external_id", "keywords", "created_at"
    )
    lines = (
        orjson.dumps(dict(zip(("project", "id", "keywords", "answered_at"), row, strict=True)))
        for row in rows
    )
    return download(b"".join(line + b"\n" for line in lines), "answers.jsonl", "application/jsonl")
