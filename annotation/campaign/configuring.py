from typing import Any

from annotation.projects.catalogue import check_name
from annotation.projects.locking import locked
from annotation.projects.log import record
from annotation.projects.models import Project
from annotation.tagging.counting import count_surplus_again, recount_all


def configure(project: Project, **settings: Any) -> None:
    """Change settings that have been checked, and bring answers and leases in line with them."""
    changed = {name: value for name, value in settings.items() if getattr(project, name) != value}
    if "name" in changed:
        check_name(changed["name"], project)
    with locked(project):
        if changed:
            is_pause = changed.keys() == {"is_paused"}
            record(project, "campaign:pause" if is_pause else "campaign:settings", **changed)
        if changed.get("is_paused") is False:
            settings["archived_at"] = None
        for name, value in settings.items():
            setattr(project, name, value)
        project.save(update_fields=list(settings))
        if "language" in changed:  # it decides which keywords are the same
            project.posts.exclude(disagreement=None).update(disagreement=None)
        (recount_all if "counts_models" in changed else count_surplus_again)(project)
