import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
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
        ),
        migrations.CreateModel(
            name="Lookup",
            fields=[
                (
                    "post",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="lookup",
                        serialize=False,
                        to="corpus.post",
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("found", "Found"),
                            ("deleted", "Deleted"),
                            ("protected", "Protected"),
                            ("unavailable", "Deleted or hidden"),
                        ],
                        max_length=12,
                    ),
                ),
                ("checked_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Collection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("network", models.CharField(max_length=300)),
                (
                    "by",
                    models.CharField(
                        choices=[
                            ("account", "Account"),
                            ("hashtag", "Hashtag"),
                            ("query", "Query"),
                        ],
                        max_length=10,
                    ),
                ),
                ("terms", models.JSONField()),
                ("since", models.DateTimeField(null=True)),
                ("until", models.DateTimeField(null=True)),
                ("maximum", models.PositiveIntegerField()),
                (
                    "post_status",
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
                (
                    "cursors",
                    models.JSONField(
                        default=dict, help_text="Each term's next page; null once it ends."
                    ),
                ),
                ("problems", models.JSONField(default=dict, help_text="Why a term gave nothing.")),
                ("found", models.PositiveIntegerField(default=0)),
                ("imported", models.PositiveIntegerField(default=0)),
                (
                    "left_out",
                    models.PositiveIntegerField(default=0, help_text="Not public, or unreadable."),
                ),
                (
                    "reads",
                    models.PositiveIntegerField(
                        default=0, help_text="Posts that the network sent."
                    ),
                ),
                ("is_finished", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="collection",
                        to="jobs.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="collections",
                        to="projects.project",
                    ),
                ),
                ("posts", models.ManyToManyField(related_name="collections", to="corpus.post")),
            ],
        ),
        migrations.CreateModel(
            name="StoredFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stored_files",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FileChunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("content", models.BinaryField()),
                (
                    "file",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="corpus.storedfile",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                fields=["project", "status", "group", "-answer_count", "id"], name="post_queue"
            ),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.UniqueConstraint(
                fields=("project", "external_id"), name="post_id_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.CheckConstraint(
                condition=models.Q(("status__in", ["pool", "check"]), ("text", ""), _negated=True),
                name="post_without_text_is_not_leased",
            ),
        ),
        migrations.AddConstraint(
            model_name="filechunk",
            constraint=models.UniqueConstraint(fields=("file", "number"), name="chunk_once"),
        ),
    ]
