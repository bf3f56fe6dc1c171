"""Train a model on this machine, for the command and for Python callers. No Django."""

from os import PathLike
from typing import Any

from evaluation.extractors.batch import Progress, part_of, unwatched
from evaluation.extractors.model_files import check_target, write_model
from evaluation.extractors.registry import find_method
from evaluation.learning.curve import join_folds
from evaluation.learning.training_set import Training
from kwtweet.errors import InputError


def train_here(
    training: Training,
    output: str | PathLike[str] | None,
    curve: bool,
    progress: Progress = unwatched,
) -> dict[str, Any]:
    """What `train --json` prints. The model is saved before the curve's are trained."""
    if output:
        check_target(output, find_method(training.method).name)
    folds = training.folds if curve else []
    first, *others = (part_of(progress, part, 1 + len(folds)) for part in range(1 + len(folds)))
    baseline = training.baseline(folds) if curve else {}  # first, while memory is free
    facts = _train_and_save(training, output, first)
    scores = [training.score_fold(*each, baseline) for each in zip(folds, others, strict=True)]
    return facts | {
        "curve": join_folds(scores, training.settings.seed) if curve else None,
        "signature": training.signature,
    }


def _train_and_save(
    training: Training, output: str | PathLike[str] | None, progress: Progress
) -> dict[str, Any]:
    model, path = training.train(progress=progress), None
    if output:
        if (saved := training.learner.save(model)) is None:
            raise InputError(f"The method {training.method} does not save its models.")
        path = str(write_model(output, saved))
    return training.facts(model) | {"path": path}
