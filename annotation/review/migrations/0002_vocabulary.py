from django.db import migrations, models

HELP = "It was made when `#ToyStory` and `toy story` were two keywords."
ACTIONS = [
    ("accept", "Accepted"),
    ("drop", "Dropped"),
    ("correct", "Corrected"),
    ("merge", "Merged"),
    ("dismiss", "Declined a correction of"),
    ("finish", "Marked as reviewed"),
    ("withdraw", "Withdrew"),
    ("exclude", "Excluded"),
]


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial")]

    operations = [
        # True for the rows that are there, and False for those to come.
        migrations.AddField("decision", "spaces_matter", models.BooleanField(default=True)),
        migrations.AlterField(
            "decision", "spaces_matter", models.BooleanField(default=False, help_text=HELP)
        ),
        migrations.AlterField(
            "decision", "action", models.CharField(choices=ACTIONS, max_length=10)
        ),
    ]
