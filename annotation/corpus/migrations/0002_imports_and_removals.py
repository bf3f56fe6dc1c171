import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="lookup",
            name="had_text",
            field=models.BooleanField(default=False, help_text="Then it goes if the post is gone."),
        ),
        migrations.AddField(
            model_name="post",
            name="fingerprint",
            field=models.CharField(
                blank=True, help_text="Of the text in a release.", max_length=32
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="original_author",
            field=models.CharField(blank=True, help_text="If not in the text.", max_length=300),
        ),
        migrations.AddField(
            model_name="post",
            name="repost_of",
            field=models.CharField(blank=True, help_text="The original's id.", max_length=500),
        ),
        migrations.AddField(
            model_name="post",
            name="text_language",
            field=models.CharField(blank=True, help_text="Once it is recognised.", max_length=8),
        ),
        migrations.AlterField(
            model_name="lookup",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("found", "Found"),
                    ("deleted", "Deleted"),
                    ("protected", "Protected"),
                    ("unavailable", "Deleted or hidden"),
                    ("changed", "Not the text that was annotated"),
                ],
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("added", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="ImportBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "after",
                    models.BigIntegerField(
                        help_text="It added the project's posts from after this key…"
                    ),
                ),
                ("last", models.BigIntegerField(help_text="…up to this one.")),
                ("repeated", models.JSONField(help_text="Its posts that were there already.")),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="corpus.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Removal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("report", models.JSONField(help_text="Holds posts by id, never their text.")),
                ("authors", models.JSONField(help_text="Of the texts, in lower case.")),
                (
                    "openings",
                    models.JSONField(help_text="Hashes by which later reposts are known."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="removals",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
    ]
