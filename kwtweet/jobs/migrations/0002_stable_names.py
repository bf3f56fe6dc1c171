from django.db import migrations, models
from django.utils import timezone

NAMES = {
    "annotation.agreement.reports.report_job": "agreement-report",
    "annotation.agreement.reports.table_job": "agreement-table",
    "annotation.campaign.pool.apply_sample": "sample-posts",
    "annotation.campaign.pool.apply_groups": "group-posts",
    "annotation.corpus.transfers.import_job": "import",
    "annotation.corpus.transfers.export_job": "export",
    "annotation.corpus.collecting.collection_job": "collect",
    "annotation.corpus.hydrating.hydration_job": "hydrate",
    "annotation.releases.freezing.release_job": "release-create",
    "annotation.releases.draft.preview_job": "release-preview",
    "annotation.releases.comparing.comparison_job": "release-compare",
    "annotation.releases.uploads.verify_job": "release-verify",
    "annotation.releases.exporting.private_archive_job": "release-private-copy",
    "annotation.releases.exporting.figures_job": "data-set-figures",
    "annotation.releases.uploads.import_job": "gold-import",
    "annotation.releases.exporting.gold_table_job": "gold-export",
    "evaluation.explorer.live.fetch_job": "explorer-fetch",
    "evaluation.explorer.exploring.posts_job": "explorer-posts",
    "evaluation.explorer.exploring.weeks_job": "explorer-weeks",
    "evaluation.explorer.exploring.comparison_job": "explorer-compare",
    "evaluation.learning.training.begin": "model-train",
    "evaluation.learning.training.score_fold": "model-score-fold",
    "evaluation.learning.training.draw_curve": "model-draw-curve",
    "evaluation.learning.output.apply": "model-apply",
    "evaluation.learning.output.export": "model-export",
    "evaluation.queries.tasks.expand": "query-expand",
    "evaluation.queries.tasks.draw": "query-sample",
    "evaluation.queries.tasks.select": "query-select",
    "evaluation.queries.demo.work_through": "query-demo",
    "evaluation.runs.tasks.plan": "run-plan",
    "evaluation.runs.tasks.score": "run-score",
    "evaluation.runs.tasks.finish": "run-finish",
}


def name_jobs(apps, schema_editor):
    jobs = apps.get_model("jobs", "Job").objects.using(schema_editor.connection.alias)
    for path, name in NAMES.items():
        jobs.filter(name=path).update(name=name)
    jobs.filter(name="import", queue="long").update(name="import-large")
    jobs.filter(name="export", admin_only=True).update(name="export-for-admins")
    jobs.filter(name="collect", admin_only=False).update(name="collect-trial")
    for job in jobs.filter(name="gold-import"):
        jobs.filter(pk=job.pk).update(arguments=job.arguments | {"mode": {}})


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [
        migrations.RenameField("job", "function", "name"),
        migrations.RenameField("job", "deaths", "crashes"),
        migrations.AlterField(
            "job", "name", models.CharField(help_text="That of its JobType.", max_length=200)
        ),
        migrations.AlterField(
            "job",
            "crashes",
            models.PositiveIntegerField(default=0, help_text="Workers that died running it."),
        ),
        migrations.AlterField(
            "job",
            "seen_at",
            models.DateTimeField(default=timezone.now, help_text="Last message or heartbeat."),
        ),
        migrations.AlterField(
            "job",
            "queue",
            models.CharField(
                choices=[("short", "Short"), ("long", "Long"), ("fetch", "Fetch")],
                default="short",
                max_length=10,
            ),
        ),
        migrations.RunPython(name_jobs),
    ]
