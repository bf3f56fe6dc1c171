from collections.abc import Sequence

from annotation.corpus.removal import on_removal
from annotation.projects.models import Project
from annotation.tagging.counting import drop_needless_leases


@on_removal.register
def end_leases(project: Project, posts: Sequence[int]) -> None:
    drop_needless_leases(project)
