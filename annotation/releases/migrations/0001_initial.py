import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import annotation.releases.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ImportedGold",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("keywords", models.JSONField(help_text="As written, duplicates included.")),
                (
                    "is_model",
                    models.BooleanField(default=False, help_text="Model-labelled at its source."),
                ),
                (
                    "post",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_gold",
                        to="corpus.post",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("description", models.TextField(blank=True)),
                ("creators", models.CharField(blank=True, max_length=300)),
                ("licence", models.CharField(blank=True, max_length=30)),
                ("language", models.CharField(max_length=8)),
                ("rule", models.JSONField()),
                (
                    "summary",
                    models.JSONField(
                        help_text="What the rule included and left out, with warnings."
                    ),
                ),
                (
                    "agreement",
                    models.JSONField(help_text="Null where no post has two answers.", null=True),
                ),
                (
                    "is_model_labelled",
                    models.BooleanField(help_text="Some of its keywords came from a model."),
                ),
                (
                    "data_hash",
                    models.CharField(help_text="Of its keywords and votes.", max_length=16),
                ),
                ("sha256", models.CharField(help_text="Of the archive.", max_length=64)),
                ("size", models.PositiveBigIntegerField(help_text="Of the archive, in bytes.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "public_code",
                    models.CharField(
                        default=annotation.releases.models.new_public_code,
                        max_length=16,
                        unique=True,
                    ),
                ),
                ("published_at", models.DateTimeField(null=True)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="releases",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Contents",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "items",
                    models.JSONField(
                        help_text="[post id, keywords] for each post, in the order of ids."
                    ),
                ),
                (
                    "model_labelled",
                    models.JSONField(help_text="Ids of posts with model-labelled gold."),
                ),
                ("card", models.TextField(help_text="The archive's README.md.")),
                ("archive", models.BinaryField()),
                (
                    "release",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="contents",
                        to="releases.release",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(
                fields=("project", "name"), name="release_name_once"
            ),
        ),
    ]
