from typing import Any

from django import forms

from annotation.projects.models import Project
from annotation.releases.models import Release
from evaluation.scoring.folds import FoldsBy


class TrainingForm(forms.Form):
    release = forms.ModelChoiceField(Release.objects.none(), empty_label=None)
    name = forms.CharField(max_length=100, required=False, help_text="Default: the release's.")
    max_words = forms.IntegerField(
        label="Most words in a keyword",
        min_value=1,
        max_value=100,
        required=False,
        help_text="Default: as in the gold.",
    )
    folds_by = forms.ChoiceField(
        label="Test it on",
        choices={FoldsBy.POST: "Other posts", FoldsBy.AUTHOR: "Other authors' posts"},
    )

    def __init__(self, project: Project, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["release"].queryset = project.releases.all()  # type: ignore[attr-defined]


class UploadForm(forms.Form):
    file = forms.FileField(label="Model file", widget=forms.FileInput({"accept": ".json"}))
