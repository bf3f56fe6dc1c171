import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import annotation.projects.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(allow_unicode=True, max_length=100, unique=True)),
                ("name", models.CharField(max_length=100)),
                (
                    "language",
                    models.CharField(
                        choices=annotation.projects.models.language_choices,
                        default="en",
                        help_text="Chooses the stop list.",
                        max_length=8,
                    ),
                ),
                (
                    "answers_per_post",
                    models.PositiveSmallIntegerField(
                        default=3,
                        help_text="Each from a different person.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                    ),
                ),
                (
                    "max_keywords",
                    models.PositiveSmallIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="keywords per answer, at most",
                    ),
                ),
                (
                    "question",
                    models.CharField(
                        blank=True,
                        help_text='If set, answers are ["yes"] or ["no"], not keywords.',
                        max_length=300,
                    ),
                ),
                ("is_paused", models.BooleanField(default=False)),
                (
                    "groups",
                    models.PositiveSmallIntegerField(default=0, help_text="0 for an open pool."),
                ),
                (
                    "check_every",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Answers between two check posts; 0 for none."
                    ),
                ),
                ("guidelines_version", models.PositiveIntegerField(default=1)),
                (
                    "first_counted_version",
                    models.PositiveIntegerField(
                        default=1, help_text="Answers given under earlier guidelines were a pilot."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="The account's email, or the imported name.", max_length=300
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("annotator", "Annotator"),
                            ("researcher", "Researcher"),
                            ("admin", "Admin"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "is_model",
                    models.BooleanField(default=False, help_text="Its answers are model-labelled."),
                ),
                (
                    "is_excluded",
                    models.BooleanField(default=False, help_text="Left out of gold by a reviewer."),
                ),
                ("group", models.PositiveSmallIntegerField(default=0)),
                (
                    "goal",
                    models.PositiveIntegerField(
                        default=0, help_text="Posts they mean to tag; 0 if unset."
                    ),
                ),
                (
                    "read_version",
                    models.PositiveIntegerField(
                        default=0, help_text="The guidelines they last accepted; 0 for none."
                    ),
                ),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        default=annotation.projects.models.new_invitation_code,
                        max_length=20,
                        unique=True,
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("annotator", "Annotator"),
                            ("researcher", "Researcher"),
                            ("admin", "Admin"),
                        ],
                        default="annotator",
                        max_length=10,
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                ("max_uses", models.PositiveIntegerField()),
                ("uses", models.PositiveIntegerField(default=0)),
                ("is_revoked", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="projects.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="member_user_once"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="member_name_once"),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.CheckConstraint(
                condition=models.Q(("uses__lte", models.F("max_uses"))),
                name="invitation_within_uses",
            ),
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(help_text="The name of a URL or a command.", max_length=100),
                ),
                ("details", models.JSONField(default=dict)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "member",
                    models.ForeignKey(
                        help_text="Null: the shell.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="projects.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="log",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.AddField(
            model_name="project",
            name="parent",
            field=models.ForeignKey(
                help_text="The project whose posts this one holds copies of.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="companions",
                to="projects.project",
            ),
        ),
    ]
