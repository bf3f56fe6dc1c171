from collections.abc import Iterator

from annotation.corpus.removal import Copies, Plan, on_removal
from evaluation.runs.models import Prediction


@on_removal.register
def in_predictions(plan: Plan) -> Iterator[Copies]:
    yield plan.rows_about("Runs' predictions deleted", Prediction.objects.all())
