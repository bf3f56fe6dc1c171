from collections.abc import Iterator

from django.db.models import Q

from annotation.corpus.removal import Copies, Needed, Plan, needed_posts, on_removal
from annotation.corpus.search import UNANSWERED
from annotation.projects.models import Project
from annotation.tagging.models import Answer, CheckPost, EarlierAnswer, Lease, WithdrawnAnswer


@on_removal.register
def in_answers(plan: Plan) -> Iterator[Copies]:
    project = plan.project
    yield plan.rows_about("Posts taken off annotators' screens", Lease.objects.all())
    for label, rows, post in [
        ("Answers", Answer.objects.filter(member__project=project), "post"),
        (
            "Earlier versions of answers",
            EarlierAnswer.objects.filter(answer__member__project=project),
            "answer__post",
        ),
        ("Withdrawn answers", WithdrawnAnswer.objects.filter(member__project=project), "post"),
        ("Check posts", CheckPost.objects.filter(post__project=project), "post"),
    ]:
        yield plan.keywords_in(label, rows, ["keywords"], post)


@on_removal.register
def in_guidelines(plan: Plan) -> Iterator[Copies]:
    practice, versions = plan.project.practice_posts.all(), plan.project.guidelines.all()
    same = [post.pk for post in practice if plan.is_quoted_in(post.text)]
    yield Copies("Practice posts deleted", practice, same)
    others = practice.exclude(pk__in=same)
    yield plan.keywords_in("Practice posts", others, ["keywords"])
    yield plan.passages_in("Practice posts", others, ["explanation"])
    fields = ["text", "content_warning", "consent_text"]
    yield plan.passages_in("Versions of the guidelines", versions, fields)


@needed_posts.register
def answered(project: Project) -> Needed:
    return {"with answers": ~UNANSWERED, "in use as a check": ~Q(expected=None)}
