from annotation.demo.loading import demo_steps
from annotation.projects.models import Project
from evaluation.extractors.registry import find_method
from evaluation.runs.lifecycle import start_run
from evaluation.scoring.settings import Settings
from evaluation.scoring.study import study_methods


@demo_steps.register
def start_demo_run(project: Project) -> None:
    if release := project.releases.first():
        # Training would double a newcomer's wait.
        quick = [method for method in study_methods() if not find_method(method).trainable]
        start_run(release, Settings(quick, study=True))
