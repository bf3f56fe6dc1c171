import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "external_id",
                    models.CharField(help_text="The id that users know it by.", max_length=500),
                ),
                ("text", models.TextField(blank=True)),
                ("author", models.CharField(blank=True, max_length=300)),
                ("followers", models.PositiveBigIntegerField(null=True)),
                ("created_at", models.DateTimeField(null=True)),
                ("language", models.CharField(blank=True, max_length=20)),
                ("is_repost", models.BooleanField(default=False)),
                (
                    "network",
                    models.CharField(
                        blank=True, help_text="Where it can be hydrated.", max_length=300
                    ),
                ),
                ("text_removed_at", models.DateTimeField(null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pool", "In the pool"),
                            ("no_text", "No text"),
                            ("unsampled", "Outside the sample"),
                            ("check", "Check post"),
                            ("withdrawn", "Withdrawn in review"),
                        ],
                        default="pool",
                        max_length=10,
                    ),
                ),
                ("group", models.PositiveSmallIntegerField(default=0)),
                (
                    "answer_count",
                    models.PositiveIntegerField(default=0, help_text="Surplus answers left out."),
                ),
                (
                    "disagreement",
                    models.FloatField(help_text="Null until review has worked it out.", null=True),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="posts",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["project", "status", "group", "-answer_count", "id"],
                        name="post_queue",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("project", "external_id"), name="post_id_once"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("status__in", ["pool", "check"]), ("text", ""), _negated=True
                        ),
                        name="post_without_text_is_not_leased",
                    ),
                ],
            },
        ),
    ]
