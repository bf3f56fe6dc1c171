"""A run's scores post by post. They hold no text, so they can be published beside a release."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ValidationError, model_validator

from evaluation.scoring.metrics import COLUMN_NAMES, COLUMNS, SCORED, Floats
from evaluation.scoring.report import Report
from evaluation.scoring.settings import Settings
from kwtweet.errors import InputError
from kwtweet.tables import table_bytes


class PostScores(BaseModel, allow_inf_nan=False):
    format: Literal[1] = 1
    label: str = "published"  # follows each method's name in a later report
    signature: dict[str, Any]
    is_model_labelled: bool
    ids: list[str]
    folds: list[int]  # from 1
    columns: tuple[str, ...] = COLUMN_NAMES
    methods: dict[str, list[list[float]]]  # a row for each id
    failed: dict[str, list[str]]  # post ids, by method

    @classmethod
    def of(
        cls, report: Report, ids: list[str], folds: Sequence[int], tables: Mapping[str, Floats]
    ) -> Self:
        return cls.model_construct(
            signature=dict(report.signature),
            is_model_labelled=report.posts.is_model_labelled,
            ids=ids,
            folds=[fold + 1 for fold in folds],
            methods={method: table.tolist() for method, table in tables.items()},
            failed={row.method: list(row.failed) for row in report.results if row.method in tables},
        )

    @classmethod
    def read(cls, content: bytes | str, name: str) -> Self:
        try:
            return cls.model_validate_json(content)
        except ValidationError:
            raise InputError(
                f"{name} is not a run's scores.json, as `evaluate --output` writes it."
            ) from None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        shape = (len(set(self.ids)), COLUMNS)
        tables = map(np.array, self.methods.values())
        if not (
            self.methods
            and self.columns == COLUMN_NAMES
            and len(self.ids) == shape[0]
            and isinstance(self.signature.get("settings"), dict)
            and all(table.shape == shape and (table[:, SCORED] == 1).all() for table in tables)
        ):
            raise ValueError("incomplete")
        return self

    @property
    def names(self) -> dict[str, str]:
        """Each method by its name in a later report."""
        return {f"{method} ({self.label})": method for method in self.methods}

    def differences(self, settings: Settings) -> dict[str, Any]:
        """Its settings that keep these scores from being compared with new ones."""
        stated = self.signature["settings"]
        return {n: stated.get(n) for n in ("top", "match") if stated.get(n) != getattr(settings, n)}

    def check(self, gold_id: str, settings: Settings) -> None:
        if (theirs := self.signature.get("data")) != gold_id:
            raise InputError(f"The scores are for the gold set {theirs}, and this is {gold_id}.")
        if differences := self.differences(settings):
            flags = " ".join(f"--{name} {value}" for name, value in differences.items())
            raise InputError(f"The scores were made with {flags}. Use the same to compare.")

    def as_csv(self) -> bytes:
        header = ["id", "fold", "method", *self.columns, "failed", "model_labelled"]
        failed = {(method, post) for method, posts in self.failed.items() for post in posts}
        rows = (
            [post, fold, method, *row, (method, post) in failed, self.is_model_labelled]
            for method, table in self.methods.items()
            for post, fold, row in zip(self.ids, self.folds, table, strict=True)
        )
        return table_bytes(header, rows, "csv")
