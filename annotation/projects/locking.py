from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from annotation.projects.models import Project


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction in which nobody else changes the project's leases, answers or roles.

    Annotators wait for it, so keep it short. On SQLite every transaction is already alone.
    """
    with transaction.atomic():
        if connection.features.has_select_for_update:
            # no_key: rows that only point at the project can still be inserted meanwhile.
            Project.objects.select_for_update(no_key=True).filter(pk=project.pk).exists()
        yield
