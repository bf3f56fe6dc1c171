from enum import StrEnum
from typing import Any

from django import forms

from annotation.projects.models import Project
from annotation.releases.models import Release
from evaluation.extractors.registry import DEFAULT_METHOD, listed_methods
from evaluation.runs.leaderboard import results_of
from evaluation.runs.models import MAX_METHOD_NAME
from evaluation.scoring.folds import FoldsBy
from evaluation.scoring.matches import Match
from evaluation.scoring.settings import Average, Pairing, Settings

FIRST_CHOICE = [DEFAULT_METHOD, "yake", "hashtags", "users"]


def _choice(label: str, choices: dict[StrEnum, str]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=list(choices.items()), required=False)


class ReleaseForm(forms.Form):
    release = forms.ModelChoiceField(Release.objects.none(), empty_label=None)

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["release"].queryset = project.releases.all()  # type: ignore[attr-defined]


class RunForm(ReleaseForm):
    methods = forms.MultipleChoiceField(
        choices=lambda: [(method.name, method.name) for method in listed_methods()],
        initial=FIRST_CHOICE,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    predictions = forms.FileField(
        label="Predictions file",
        required=False,
        help_text="JSON Lines or a table of id and keywords, best first, or a zipped .key folder.",
    )
    name = forms.CharField(
        label="Name in the results",
        required=False,
        max_length=MAX_METHOD_NAME,
        help_text="By default, the file's name.",
    )

    top = forms.IntegerField(label="Keywords for each post", initial=10, required=False)
    max_words = forms.IntegerField(
        label="Most words in a keyword", required=False, help_text="By default, each method's own."
    )
    match = _choice(
        "Match",
        {
            Match.DEFAULT: "Default",
            Match.EXACT: "Exact, as in the thesis",
            Match.STEMMED: "Stemmed",
        },
    )
    average = _choice("Average", {Average.MACRO: "Over posts", Average.MICRO: "Micro"})
    baseline = forms.CharField(required=False, help_text="By default yake, or the first method.")
    pair_by = _choice("Pair the t-test", {Pairing.POST: "By post", Pairing.FOLD: "By fold"})
    folds_by = _choice("Folds", {FoldsBy.POST: "By post", FoldsBy.AUTHOR: "By author"})
    seed = forms.IntegerField(initial=0, required=False)
    tuned = forms.CharField(
        label="Methods with parameters",
        required=False,
        help_text="Separated by commas, such as textrank:window=3",
    )

    OPTIONS = ("top", "max_words", "match", "average", "baseline", "pair_by", "folds_by", "seed")

    def described_methods(self) -> list[tuple[Any, str]]:
        summaries = (method.summary for method in listed_methods())
        return list(zip(self["methods"], summaries, strict=True))

    def options(self) -> list[forms.BoundField]:
        return [self[name] for name in (*self.OPTIONS, "tuned")]

    def settings(self) -> Settings:
        data = self.cleaned_data
        given = {name: data[name] for name in self.OPTIONS if data[name] not in (None, "")}
        return Settings([*data["methods"], *data["tuned"].split(",")], **given)


class ComparisonForm(forms.Form):
    def __init__(self, project: Project, *args: Any) -> None:
        super().__init__(*args)
        self.fields = {side: forms.ModelChoiceField(results_of(project)) for side in ("a", "b")}
