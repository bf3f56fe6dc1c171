from kwtweet.jobs import types
from kwtweet.jobs.types import JobType

FETCH = JobType("explorer-fetch", "evaluation.explorer.live.fetch_job", types.FETCH)
POSTS = JobType("explorer-posts", "evaluation.explorer.results.posts_job")
SUMMED = JobType("explorer-summed", "evaluation.explorer.results.summed_job")
WEEKS = JobType("explorer-weeks", "evaluation.explorer.results.weeks_job")
COMPARE = JobType("explorer-compare", "evaluation.explorer.results.comparison_job")
