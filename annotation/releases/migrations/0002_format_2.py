from django.db import migrations, models

from annotation.releases.archive.identifier import gold_id


def identify(apps, schema_editor):
    alias = schema_editor.connection.alias
    releases = apps.get_model("releases", "Release").objects.using(alias)
    contents = apps.get_model("releases", "Contents").objects.using(alias)
    for pk in list(releases.values_list("pk", flat=True)):
        items = contents.values_list("items", flat=True).get(release=pk)
        releases.filter(pk=pk).update(gold_id=gold_id(items))


class Migration(migrations.Migration):
    dependencies = [("releases", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="DeletedRelease",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("gold_id", models.CharField(max_length=16)),
                ("sha256", models.CharField(max_length=64)),
                ("public_code", models.CharField(max_length=16, unique=True)),
                ("published_at", models.DateTimeField()),
                ("withdrawn_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="importedgold",
            name="columns",
            field=models.JSONField(
                default=dict, help_text="Its row's other cells, such as a split."
            ),
        ),
        migrations.AddField(
            model_name="contents",
            name="columns",
            field=models.JSONField(default=dict, help_text="Of its imported gold, by post id."),
        ),
        migrations.AlterField(
            model_name="contents",
            name="card",
            field=models.TextField(help_text="The archive's README.md, without its header."),
        ),
        migrations.AddField(
            model_name="release",
            name="format",
            field=models.PositiveSmallIntegerField(default=1, help_text="Of the archive."),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="release",
            name="gold_id",
            field=models.CharField(default="", help_text="The identifier to cite.", max_length=16),
            preserve_default=False,
        ),
        migrations.RunPython(identify, migrations.RunPython.noop),
    ]
