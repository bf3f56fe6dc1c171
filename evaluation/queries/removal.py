from collections.abc import Sequence

from annotation.corpus.removal import on_removal, remove_texts
from annotation.projects.models import Project
from evaluation.queries.models import Mark


@on_removal.register
def remove_copies(project: Project, posts: Sequence[int]) -> None:
    for query in project.queries.exclude(companion=None).select_related("companion"):
        marks = Mark.objects.filter(draw__query=query, post__in=posts).exclude(copy=None)
        if query.companion and (copies := list(marks.values_list("copy", flat=True))):
            remove_texts(query.companion, copies)
