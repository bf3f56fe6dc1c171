"""Uploading a file, and saying how to read it."""

from typing import Any

from django import forms

from annotation.corpus.readers import ReadOptions
from annotation.corpus.readers.rows import Layout
from annotation.corpus.transfers import POSTS, Table, tables
from kwtweet.web.forms import form_field

COLUMN_LABELS = {
    "id": "Id", "text": "Text", "author": "Author", "created_at": "Date", "followers": "Followers",
    "language": "Language", "annotator": "Annotator", "keywords": "Keywords",
    "label": "Label",
}  # fmt: skip
_NO_COLUMN = "-"


class FileForm(forms.Form):
    file = forms.FileField(label="File")


class UploadForm(FileForm):
    what = forms.ChoiceField(
        label="It holds",
        choices=lambda: [(table.name, table.label) for table in tables],
        initial=POSTS.name,
        widget=forms.RadioSelect,
    )


class ImportForm(forms.Form):
    """The preview's settings. Each column is chosen from a menu, and the preview is the dry run."""

    def __init__(self, data: Any, table: Table) -> None:
        super().__init__(data)
        self.table = table
        for option in (*table.reading, *table.mode):
            if option.name not in ("column", "dry_run"):
                self.fields[option.name] = form_field(option)
        for name in table.columns:
            self.fields[f"column_{name}"] = forms.CharField(
                label=COLUMN_LABELS[name], required=False, widget=forms.Select
            )

    def offer_encoding(self, encoding: str) -> None:
        self.data = {**dict(self.data.items()), "encoding": encoding}

    def offer_columns(self, layout: Layout) -> None:
        """The choices are known only once the file has been read with the other settings."""
        joined = layout.columns.get("keywords", ""), self.data.get("column_keywords", "")  # a + b
        known = dict.fromkeys([*layout.header, *joined])
        names = [(name, name[:40]) for name in known if name not in ("", _NO_COLUMN)]
        for name in self.table.columns:
            found = "" if self.data.get(f"column_{name}") else layout.columns.get(name, "none")
            automatic = f"Automatic: {found[:40]}" if found else "Automatic"
            choices = [("", automatic), (_NO_COLUMN, "Leave out"), *names]
            self.fields[f"column_{name}"].widget.choices = choices

    def options(self) -> ReadOptions:
        chosen = {name: self.cleaned_data[f"column_{name}"] for name in self.table.columns}
        columns = {name: "" if to == _NO_COLUMN else to for name, to in chosen.items() if to}
        return self.table.reading.build(self.cleaned_data, columns=columns)

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"column_{name}"] for name in self.table.columns]
