from collections.abc import Iterator

from annotation.corpus.removal import Copies, Plan, on_removal


@on_removal.register
def in_decisions(plan: Plan) -> Iterator[Copies]:
    """A decision's keyword is erased as the answers' is, so it still applies to them."""
    decisions = plan.project.decisions.all()
    yield plan.keywords_in("Steps of review", decisions, ["keyword", "replacement"], "post")
