from annotation.demo.loading import demo_steps
from annotation.projects.models import Project
from evaluation.learning.catalogue import start_training


@demo_steps.register
def queue_demo_model(project: Project) -> None:
    if release := project.releases.first():
        start_training(release)
