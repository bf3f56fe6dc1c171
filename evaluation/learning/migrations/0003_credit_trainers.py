from django.db import migrations


def credit_trainers(apps, schema_editor):
    saved = apps.get_model("learning", "SavedModel").objects.using(schema_editor.connection.alias)
    for pk, user in list(saved.values_list("pk", "training__created_by")):
        saved.filter(pk=pk).update(created_by=user)


class Migration(migrations.Migration):
    dependencies = [("learning", "0002_created_by")]

    operations = [migrations.RunPython(credit_trainers, migrations.RunPython.noop)]
