from collections.abc import Sequence

from annotation.corpus.removal import on_removal
from annotation.projects.models import Project
from evaluation.runs.models import Prediction


@on_removal.register
def delete_predictions(project: Project, posts: Sequence[int]) -> None:
    Prediction.objects.filter(post__in=posts).delete()
