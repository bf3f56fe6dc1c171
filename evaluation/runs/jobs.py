from kwtweet.jobs.types import LONG, JobType

PLAN = JobType("run-plan", "evaluation.runs.tasks.plan", LONG)
SCORE = JobType("run-score", "evaluation.runs.tasks.score", LONG)
FINISH = JobType("run-finish", "evaluation.runs.tasks.finish", LONG)
