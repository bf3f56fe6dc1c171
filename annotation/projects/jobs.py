from kwtweet.jobs.types import LONG, JobType

ERASE = JobType("project-erase", "annotation.projects.lifecycle.erase_job", LONG, admin_only=True)
