from collections.abc import Sequence

from django import forms

from annotation.corpus import collecting, hydrating
from annotation.corpus.collectors import NETWORKS
from annotation.corpus.models import Collection
from annotation.corpus.readers.ids import MASTODON
from annotation.corpus.search import FILTER_CHOICES
from kwtweet.tables import TableFormat
from kwtweet.web.forms import ListField


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=500)
    show = forms.ChoiceField(choices=FILTER_CHOICES, required=False)


class ExportForm(forms.Form):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in TableFormat], required=False)

    def clean_kind(self) -> str:
        return self.cleaned_data["kind"] or TableFormat.JSONL


class PostExportForm(ExportForm, SearchForm):
    pass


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
    also = ListField(required=False, widget=forms.MultipleHiddenInput)

    def names(self) -> Sequence[str]:
        """With the similar posts that were ticked in the preview."""
        return [*self.cleaned_data["posts"].splitlines(), *self.cleaned_data["also"]]


class DeleteForm(SearchForm):
    posts = ListField(required=False, widget=forms.MultipleHiddenInput)
