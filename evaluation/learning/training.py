"""The job that trains a model on a release. Each fold of its learning curve is a part."""

from typing import Any

from annotation.releases.gold import release_gold
from evaluation.extractors.learned.saving import save
from evaluation.learning import jobs
from evaluation.learning.catalogue import model_of
from evaluation.learning.curve import Curve, FoldScores, Training, join_folds
from evaluation.learning.models import SavedModel
from evaluation.scoring.settings import Settings
from kwtweet.charts import line_chart
from kwtweet.jobs.control import Split
from kwtweet.jobs.models import Job


def begin(job: Job, model: int, **options: Any) -> Split:
    """The model can be used as soon as this step ends."""
    training = _training(job, model, options)
    folds = training.folds
    if not model_of(job, model).is_ready:
        trained = training.train()
        SavedModel.objects.filter(pk=model, posts=None).update(
            file=save(trained),
            language=trained.language,
            posts=trained.posts,
            max_words=trained.max_words,
            signature=training.signature,
        )
    parts = [jobs.SCORE_FOLD(model=model, fold=fold, **options) for fold in folds]
    return Split(parts, then=jobs.DRAW_CURVE(model=model))


def score_fold(job: Job, model: int, fold: int, **options: Any) -> FoldScores:
    return _training(job, model, options).score_fold(fold)


def draw_curve(job: Job, model: int) -> None:
    folds: list[Any] = list(job.parts.order_by("pk").values_list("result", flat=True))
    curve = join_folds(folds)
    chart = _chart(curve) if len(curve["points"]) > 1 else None
    SavedModel.objects.filter(pk=model).update(curve=curve, chart=chart)


def _training(job: Job, model: int, options: dict[str, Any]) -> Training:
    release = model_of(job, model).release
    assert release
    return Training(release_gold(release), Settings(**options))


def _chart(curve: Curve) -> bytes:
    points = curve["points"]
    series = {
        "learned": [point["value"] for point in points],
        "tweet (needs no labels)": [curve["tweet"]["value"]] * len(points),
    }
    bands = {"learned": [point["interval"] for point in points]}
    sizes = [point["posts"] for point in points]
    return line_chart(sizes, series, "Labelled posts", "MAP@10", intervals=bands)
