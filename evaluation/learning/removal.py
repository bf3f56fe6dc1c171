from collections.abc import Iterator

from annotation.corpus.removal import Copies, Frozen, Plan, frozen_copies, on_removal
from annotation.releases.removal import releases_holding
from evaluation.learning.models import ModelOutput


@on_removal.register
def in_output(plan: Plan) -> Iterator[Copies]:
    yield plan.rows_about("Models' keywords for a post deleted", ModelOutput.objects.all())


@frozen_copies.register
def trained_models(plan: Plan) -> Iterator[Frozen]:
    releases = releases_holding(plan.project, plan.ids.values())
    for model in plan.project.saved_models.filter(release__in=releases):
        holds = "what it learned from these posts, some of their words included"
        step = "Delete it, and train it again."
        yield Frozen("Trained model", model.name, holds, step, model.get_absolute_url())
