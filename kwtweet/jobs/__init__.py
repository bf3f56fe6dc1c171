"""Background work on Celery. The job row is the truth; a message is only a nudge."""
