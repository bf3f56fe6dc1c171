from annotation.projects.locking import locked
from annotation.projects.models import Project
from annotation.tagging.counting import count_surplus_again


def configure(project: Project, **settings: object) -> None:
    """Change settings that have been checked, and bring answers and leases in line with them."""
    for name, value in settings.items():
        setattr(project, name, value)
    with locked(project):
        project.save(update_fields=list(settings))
        count_surplus_again(project)
