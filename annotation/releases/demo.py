from annotation.agreement.reports import latest_report
from annotation.demo.loading import demo_steps
from annotation.projects.models import Project
from annotation.releases.exporting import figures_work
from annotation.releases.freezing import create_release
from kwtweet.jobs.latest import latest


@demo_steps.register
def add_release(project: Project) -> None:
    """Give the demo a release, and have its reports ready by the time someone looks."""
    description = "Invented posts by fictional organisations, to show what a release holds."
    create_release(project, "demo-1", description=description, licence="CC0-1.0")
    latest_report(project)
    latest(figures_work(project, None))
