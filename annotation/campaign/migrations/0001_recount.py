"""Excluded people's and models' answers used to fill a post's places. They no longer do."""

from django.db import migrations
from django.db.models import Count, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

DEMO_MODELS = ("model-a", "model-b", "model-c")


def recount(apps, schema_editor):
    def rows(model):
        return apps.get_model(model).objects.using(schema_editor.connection.alias)

    members, posts = rows("projects.Member"), rows("corpus.Post")
    demos = members.filter(project__slug="demo", is_model=True, name__in=DEMO_MODELS)
    rows("projects.Project").filter(pk__in=demos.values("project")).update(counts_models=True)
    for project in rows("projects.Project"):
        left_out = members.filter(
            Q(is_excluded=True) | Q(is_model=True, project__counts_models=False), project=project
        )
        answers = rows("tagging.Answer")
        touched = posts.filter(pk__in=answers.filter(member__in=left_out).values("post"))
        usable = answers.filter(guidelines_version__gte=project.first_counted_version).exclude(
            member__in=left_out
        )
        counted = usable.filter(kind="regular", post=OuterRef("pk")).values("post")
        count = Subquery(counted.annotate(answers=Count("pk")).values("answers"))
        touched.update(answer_count=Coalesce(count, 0), disagreement=None)
        reopened = touched.filter(status="pool", answer_count__lt=project.answers_per_post)
        for answer in usable.filter(kind="surplus", post__in=reopened).order_by("pk"):
            has_room = posts.filter(pk=answer.post_id, answer_count__lt=project.answers_per_post)
            if has_room.update(answer_count=F("answer_count") + 1):
                answers.filter(pk=answer.pk).update(kind="regular")


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0002_campaign_fields"),
        ("corpus", "0001_initial"),
        ("tagging", "0001_initial"),
    ]
    operations = [migrations.RunPython(recount, migrations.RunPython.noop)]
