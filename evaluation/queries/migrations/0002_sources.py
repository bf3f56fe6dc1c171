from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("queries", "0001_initial")]

    operations = [
        migrations.RenameModel("Pool", "Source"),
        migrations.AlterField(
            "source",
            "query",
            models.ForeignKey("queries.query", models.CASCADE, related_name="sources"),
        ),
        migrations.AlterField(
            "draw",
            "matched",
            models.PositiveBigIntegerField(default=0, help_text="In the sources, not the sample."),
        ),
        migrations.AlterField(
            "query",
            "neighbours",
            models.JSONField(default=list, help_text="Of the seeds, in embeddings of its posts."),
        ),
    ]
