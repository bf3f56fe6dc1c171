from kwtweet.jobs.types import JobType

FETCH = JobType("explorer-fetch", "evaluation.explorer.live.fetch_job")
POSTS = JobType("explorer-posts", "evaluation.explorer.exploring.posts_job")
WEEKS = JobType("explorer-weeks", "evaluation.explorer.exploring.weeks_job")
COMPARE = JobType("explorer-compare", "evaluation.explorer.exploring.comparison_job")
