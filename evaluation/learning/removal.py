from collections.abc import Sequence

from annotation.corpus.removal import on_removal
from annotation.projects.models import Project
from evaluation.learning.models import ModelOutput


@on_removal.register
def delete_output(project: Project, posts: Sequence[int]) -> None:
    ModelOutput.objects.filter(post__in=posts).delete()
