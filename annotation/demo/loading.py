"""The demo project. A language model wrote its posts and answers; the organisations are made up."""

from importlib.resources import files

import orjson
from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string

from annotation.corpus.models import Post
from annotation.projects.catalogue import create_project, project_named
from annotation.projects.models import Project
from annotation.tagging.counting import recount
from annotation.tagging.models import Answer

NAME = "Demo"
MODELS = ("model-a", "model-b", "model-c")


@transaction.atomic
def load_demo() -> Project:
    """Add the project unless it is there already."""
    if project := project_named(NAME):
        return project
    project = create_project(NAME)
    lines = files("annotation.demo").joinpath("posts.jsonl").read_bytes().splitlines()
    rows = [orjson.loads(line) for line in lines]
    posts = Post.objects.bulk_create(
        Post(
            project=project,
            external_id=row["id"],
            is_repost=row["text"].startswith("RT @"),
            **{name: row[name] for name in ("text", "author", "followers", "created_at")},
        )
        for row in rows
    )
    members = [project.members.create(name=name, is_model=True) for name in MODELS]
    Answer.objects.bulk_create(
        Answer(post=post, member=member, keywords=keywords, guidelines_version=1, is_imported=True)
        for post, row in zip(posts, rows, strict=True)
        for member, keywords in zip(members, row["answers"], strict=False)
    )
    recount(project, project.posts.all())
    project.practice_posts.create(
        text="Free swimming lessons for over-60s start at the Quayside pool today! #AlderActive",
        keywords=["swimming lessons", "over-60s", "Quayside pool"],
        explanation="Keep a phrase whole when its words mean less apart, and leave out “today”.",
    )
    for hook in settings.DEMO_HOOKS:
        import_string(hook)(project)
    return project
