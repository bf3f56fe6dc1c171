from collections.abc import Sequence
from typing import Any

from django import forms

from annotation.corpus import collecting, hydrating
from annotation.corpus.collectors import NETWORKS
from annotation.corpus.importing import Mode
from annotation.corpus.models import Collection
from annotation.corpus.readers import ReadOptions
from annotation.corpus.readers.ids import MASTODON
from annotation.corpus.readers.rows import Layout
from annotation.corpus.search import FILTER_CHOICES
from annotation.corpus.transfers import ANSWERS, POSTS
from kwtweet.tables import TableFormat

COLUMN_LABELS = {
    "id": "Id", "text": "Text", "author": "Author", "created_at": "Date", "followers": "Followers",
    "language": "Language", "annotator": "Annotator", "keywords": "Keywords",
}  # fmt: skip
_COLUMNS = {
    POSTS: ("id", "text", "author", "created_at", "followers", "language"),
    ANSWERS: ("id", "text", "annotator", "keywords"),
}
_ONLY_FOR = {
    POSTS: ("plain_text", "replace_text"),
    ANSWERS: ("annotator", "keyword_separator", "is_model"),
}
_NO_COLUMN = "-"


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=500)
    show = forms.ChoiceField(choices=FILTER_CHOICES, required=False)


class ExportForm(forms.Form):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in TableFormat], required=False)

    def clean_kind(self) -> str:
        return self.cleaned_data["kind"] or TableFormat.JSONL


class PostExportForm(ExportForm, SearchForm):
    pass


class AnswerExportForm(ExportForm):
    everything = forms.BooleanField(required=False)


class UploadForm(forms.Form):
    file = forms.FileField(label="File")
    what = forms.ChoiceField(
        label="It holds",
        choices=[(POSTS, "Posts, or their ids"), (ANSWERS, "Answers given elsewhere")],
        initial=POSTS,
        widget=forms.RadioSelect,
    )


class ImportForm(forms.Form):
    date_order = forms.ChoiceField(
        label="Order of dates",
        choices=[("", "Automatic"), ("day-first", "Day first"), ("month-first", "Month first")],
        required=False,
    )
    timezone = forms.CharField(
        label="Time zone", required=False, help_text="Such as Europe/Lisbon. UTC if empty."
    )
    encoding = forms.CharField(required=False, help_text="Such as cp1251. Detected if empty.")
    annotator = forms.CharField(
        label="Annotator's name", required=False, help_text="For rows that name none."
    )
    keyword_separator = forms.CharField(required=False, help_text="Detected if empty.")
    no_header = forms.BooleanField(label="The first row is data", required=False)
    plain_text = forms.BooleanField(label="Each line is one post", required=False)
    strict = forms.BooleanField(label="Store nothing if any row is bad", required=False)
    replace_text = forms.BooleanField(
        label="Replace the texts of posts that have no answers", required=False
    )
    is_model = forms.BooleanField(label="A model gave these answers", required=False)

    def __init__(self, data: Any, what: str) -> None:
        super().__init__(data)
        for name in _ONLY_FOR[ANSWERS if what == POSTS else POSTS]:
            del self.fields[name]
        self.columns = _COLUMNS[what]
        for name in self.columns:
            self.fields[f"column_{name}"] = forms.CharField(
                label=COLUMN_LABELS[name], required=False, widget=forms.Select
            )

    def offer_columns(self, layout: Layout) -> None:
        """The choices are known only once the file has been read with the other settings."""
        names = [(name, name[:40]) for name in dict.fromkeys(layout.header) if name]
        for name in self.columns:
            found = "" if self.data.get(f"column_{name}") else layout.columns.get(name, "none")
            automatic = f"Automatic: {found[:40]}" if found else "Automatic"
            choices = [("", automatic), (_NO_COLUMN, "Leave out"), *names]
            self.fields[f"column_{name}"].widget.choices = choices

    def options(self) -> ReadOptions:
        chosen = {name: self.cleaned_data[f"column_{name}"] for name in self.columns}
        columns = {name: "" if to == _NO_COLUMN else to for name, to in chosen.items() if to}
        return ReadOptions(columns, **self._values_for(ReadOptions))

    def mode(self) -> Mode:
        return Mode(**self._values_for(Mode))

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"column_{name}"] for name in self.columns]

    def reading_fields(self) -> list[forms.BoundField]:
        return self._fields_for(ReadOptions)

    def mode_fields(self) -> list[forms.BoundField]:
        return self._fields_for(Mode)

    def _fields_for(self, settings: Any) -> list[forms.BoundField]:
        return [field for field in self if field.name in settings.__dataclass_fields__]

    def _values_for(self, settings: Any) -> dict[str, Any]:
        return {field.name: self.cleaned_data[field.name] for field in self._fields_for(settings)}


class CollectForm(forms.Form):
    network = forms.ChoiceField(choices=[(name, kind.label) for name, kind in NETWORKS.items()])
    server = forms.CharField(
        label="Mastodon server", required=False, help_text="Such as mastodon.social."
    )
    by = forms.ChoiceField(label="Search by", choices=Collection.By)
    terms = forms.CharField(
        label="Accounts, hashtags or queries",
        help_text="One a line.",
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )
    since = forms.DateField(
        label="First day", required=False, widget=forms.DateInput({"type": "date"})
    )
    until = forms.DateField(
        label="Last day", required=False, widget=forms.DateInput({"type": "date"})
    )
    maximum = forms.IntegerField(
        label="Posts, at most", min_value=1, initial=collecting.DEFAULT_MAXIMUM
    )

    def plan(self) -> Collection:
        data = self.cleaned_data
        network = f"{MASTODON}:{data['server']}" if data["network"] == MASTODON else data["network"]
        return collecting.plan_collection(
            network,
            data["by"],
            data["terms"].splitlines(),
            data["maximum"],
            data["since"],
            data["until"],
        )


class HydrateForm(forms.Form):
    maximum = forms.IntegerField(
        label="Posts, at most",
        min_value=1,
        max_value=collecting.MAX_MAXIMUM,
        initial=hydrating.DEFAULT_MAXIMUM,
    )
    recheck = forms.BooleanField(required=False, widget=forms.HiddenInput)


class RemoveForm(forms.Form):
    posts = forms.CharField(
        label="Ids or links",
        required=False,
        help_text="One a line.",
        widget=forms.Textarea({"rows": 3}),
    )
    author = forms.CharField(label="Or every post by", required=False)

    def names(self) -> Sequence[str]:
        return self.cleaned_data["posts"].splitlines()
