from annotation.corpus.removal import frozen_copies
from annotation.projects.models import Project
from annotation.releases.models import Release


@frozen_copies.register
def releases_holding(project: Project, post_ids: list[str]) -> list[Release]:
    """The releases that hold any of these posts, named by the ids that users know."""
    wanted = set(post_ids)
    return [
        release
        for release in project.releases.all()
        if any(post_id in wanted for post_id, _ in release.read("items"))
    ]
