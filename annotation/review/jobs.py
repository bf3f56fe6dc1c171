from kwtweet.jobs.types import JobType

PROPOSE = JobType("review-proposals", "annotation.review.vocabulary.proposals_job", admin_only=True)
RATE = JobType("review-disagreement", "annotation.review.queue.rating_job", admin_only=True)
