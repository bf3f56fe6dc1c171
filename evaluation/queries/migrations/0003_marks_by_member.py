from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("queries", "0002_sources")]

    operations = [
        migrations.AddField(
            "mark",
            "member",
            models.ForeignKey(
                "projects.member",
                models.SET_NULL,
                null=True,
                related_name="+",
                help_text="Who gave the verdict or, until there is one, who was last shown the post.",
            ),
        ),
        migrations.AddField("mark", "shown_at", models.DateTimeField(null=True)),
    ]
