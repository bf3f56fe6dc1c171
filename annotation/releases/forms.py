from typing import Any

from django import forms

from annotation.corpus.importing import GOLD_MODE
from annotation.corpus.readers.options import FOR_GOLD
from annotation.projects.models import Project
from annotation.releases.archive.contents import LICENCES, MAX_CREATORS, MAX_DESCRIPTION, MAX_NAME
from annotation.releases.rule import MOST, Rule
from kwtweet.tables import TableFormat
from kwtweet.web.forms import cleaned, options_form


class RuleForm(forms.Form):
    min_votes = forms.IntegerField(
        label="Votes for a keyword, at least",
        min_value=1,
        max_value=MOST,
        required=False,
        help_text="1 is the union of the answers.",
    )
    min_answers = forms.IntegerField(
        label="Answers to a post, at least",
        min_value=1,
        max_value=MOST,
        required=False,
        help_text="Only answers with keywords count.",
    )
    reviewed_only = forms.BooleanField(label="Only posts that were reviewed", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.widget.attrs["form"] = "release"  # the preview stands between them

    def rule(self, project: Project) -> Rule:
        return Rule.of(project, **{name: v for name, v in cleaned(self).items() if v})


class AboutForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME, help_text="As people will cite it.")
    licence = forms.ChoiceField(
        choices=[("", "Not stated"), *((name, name) for name in LICENCES)],
        required=False,
        help_text="For the keywords and votes.",
    )
    creators = forms.CharField(
        max_length=MAX_CREATORS,
        required=False,
        help_text="For the citation, with semicolons between them.",
    )
    description = forms.CharField(
        max_length=MAX_DESCRIPTION,
        required=False,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )


class SourceForm(forms.Form):
    """Whose gold: a release's, or the project's as it stands."""

    release: forms.ModelChoiceField = forms.ModelChoiceField(
        None, required=False, empty_label="The project as it stands"
    )

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        self.fields["release"].queryset = project.releases.all()  # type: ignore[attr-defined]


class ExportForm(SourceForm):
    kind = forms.TypedChoiceField(
        choices=[(kind, kind) for kind in TableFormat],
        coerce=TableFormat,
        help_text="jsonl (the default), csv or xlsx.",
        required=False,
        empty_value=TableFormat.JSONL,
    )


class ArchiveForm(forms.Form):
    file = forms.FileField(label="Archive", widget=forms.FileInput({"accept": ".zip"}))


class GoldForm(options_form(FOR_GOLD, GOLD_MODE)):  # type: ignore[misc]
    file = forms.FileField(
        help_text="A zip of .key files, or a table or JSON Lines with id, text and keywords."
    )
    replace = forms.BooleanField(label="Replace gold that was imported before", required=False)
