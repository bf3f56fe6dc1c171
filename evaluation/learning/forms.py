from typing import Any

from django import forms

from annotation.projects.models import Project
from annotation.releases.models import Release
from evaluation.scoring.settings import Settings
from kwtweet.web.forms import options_form

TRAINING = Settings.only("max_words", "folds_by")


class TrainingOptionsForm(options_form(TRAINING)):  # type: ignore[misc]
    release = forms.CharField(help_text="Its name.")
    name = forms.CharField(max_length=100, required=False, help_text="Default: the release's.")


class TrainingForm(TrainingOptionsForm):
    release = forms.ModelChoiceField(Release.objects.none(), empty_label=None)  # type: ignore[assignment]
    field_order = ["release", "name"]

    def __init__(self, project: Project, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["release"].queryset = project.releases.all()


class UploadForm(forms.Form):
    file = forms.FileField(label="Model file", widget=forms.FileInput({"accept": ".json"}))
