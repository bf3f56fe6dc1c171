import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("accept", "Accepted"),
                            ("drop", "Dropped"),
                            ("correct", "Corrected"),
                            ("merge", "Merged"),
                            ("finish", "Marked as reviewed"),
                            ("withdraw", "Withdrew"),
                            ("exclude", "Excluded"),
                        ],
                        max_length=10,
                    ),
                ),
                ("keyword", models.TextField(blank=True)),
                ("replacement", models.TextField(blank=True)),
                (
                    "earlier_status",
                    models.CharField(blank=True, help_text="Of a withdrawn post.", max_length=10),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "annotator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.member",
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.member",
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        help_text="Null: everywhere.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="corpus.post",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="projects.project",
                    ),
                ),
                (
                    "undone_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.member",
                    ),
                ),
            ],
        ),
    ]
