"""Background work on Celery. The job row is the truth; a message only names a row."""
