"""The result of an evaluation. Every format and page is made from this one object."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, GetPydanticSchema

from evaluation.scoring.settings import Settings
from kwtweet.signature import Signature


class Figures(BaseModel):
    """None where no post was scored."""

    precision: float | None
    recall: float | None
    f1: float | None
    map: float | None


class Row(Figures):
    method: str
    posts: int
    empty: int  # posts for which it gave no keyword; they score 0
    failed: dict[str, str]  # the cause by post id; these are not scored
    # By metric. The p-values are against the baseline, after Holm's correction.
    intervals: dict[str, tuple[float, float] | None]
    p_values: dict[str, float | None] = {}
    marks: dict[str, str] = {}
    folds: list[Figures]


class Group(BaseModel):
    """Some of the posts or gold keywords, and each method's figure on them."""

    name: str
    size: int
    figures: dict[str, float | None]


class Coverage(BaseModel):
    total: int
    scored: int
    without_text: int
    without_gold: int
    # Of the scored posts that have a text.
    gold_keywords: int
    absent_from_text: int
    is_model_labelled: bool = False  # some of the gold came from a model

    @property
    def absent_share(self) -> float | None:
        return self.absent_from_text / self.gold_keywords if self.gold_keywords else None

    def __str__(self) -> str:
        scored = f"Posts scored: {self.scored:,} of {self.total:,}."
        if self.is_model_labelled:
            scored += " The gold is model-labelled."
        if self.absent_share is None:
            return scored
        return f"{scored} Gold keywords absent from the text: {self.absent_share:.1%}."


class Report(BaseModel):
    format: Literal[1] = 1
    results: list[Row]
    # A study's other comparisons: its second match, then `study.SECTIONS`.
    sections: dict[str, list[Row]]
    recall_by_length: list[Group]
    map_by_author: list[Group]
    posts: Coverage
    warnings: list[str]
    settings: Settings
    # Before Python 3.12, pydantic cannot check a TypedDict of the standard library.
    signature: Annotated[Signature, GetPydanticSchema(lambda _, schema: schema(dict[str, Any]))]

    @property
    def title(self) -> str:
        return "Keyword extraction " + ("study" if self.settings.study else "results")
