from operator import itemgetter

from django import forms

from annotation.corpus.collectors import configured_networks
from annotation.projects.models import Project
from evaluation.explorer import exploring, jobs
from evaluation.explorer.finding import Subject
from evaluation.explorer.live import find_fetch
from evaluation.extractors.registry import DEFAULT_METHOD, listed_methods
from kwtweet.errors import Conflict, InputError
from kwtweet.jobs.latest import Work
from kwtweet.web.forms import cleaned

MAX_TEXT = 20_000


def method_choices() -> list[tuple[str, str]]:
    return [(method.name, method.name) for method in listed_methods() if not method.trainable]


def network_choices() -> list[tuple[str, str]]:
    return list(configured_networks().items())


class SearchForm(forms.Form):
    q = forms.CharField(
        label="Account or hashtag",
        label_suffix="",
        max_length=300,
        widget=forms.SearchInput(
            {"placeholder": "@account or #hashtag", "dir": "auto", "autocapitalize": "none"}
        ),
    )
    method = forms.ChoiceField(
        label="Extractor", label_suffix="", choices=method_choices, required=False
    )
    keyword = forms.CharField(max_length=1000, required=False, help_text="Only posts that have it.")
    live = forms.IntegerField(min_value=1, required=False, help_text="A job that fetched posts.")

    def clean_q(self) -> Subject:
        try:
            return Subject.typed(self.cleaned_data["q"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_method(self) -> str:
        return self.cleaned_data["method"] or DEFAULT_METHOD

    def work(self, project: Project, by_week: bool) -> Work:
        subject, method, keyword, live = itemgetter("q", "method", "keyword", "live")(cleaned(self))
        if live:
            fetch = find_fetch(project, live)
            if fetch.arguments["query"] != str(subject):
                raise InputError(f"Job {live} fetched {fetch.arguments['query']}, not {subject}.")
            if not fetch.is_done:
                raise Conflict("The posts have not been fetched yet.")
        asked = {"query": str(subject), "method": method, "live": live}
        if by_week:
            return exploring.work(project, f"Explore {subject} by week", jobs.WEEKS(**asked))
        return exploring.work(project, f"Explore {subject}", jobs.POSTS(**asked, keyword=keyword))


class FetchForm(SearchForm):
    network = forms.ChoiceField(choices=network_choices)


class CompareForm(forms.Form):
    text = forms.CharField(max_length=MAX_TEXT, widget=forms.Textarea({"rows": 4, "dir": "auto"}))
    methods = forms.MultipleChoiceField(
        choices=method_choices,
        initial=[DEFAULT_METHOD, "yake", "textrank", "rake"],
        widget=forms.CheckboxSelectMultiple({"class": "methods"}),
    )
