from typing import Any

from django import forms

from annotation.corpus.collecting import DEFAULT_MAXIMUM, paid_reads
from annotation.corpus.collectors import NETWORKS, configured_networks
from evaluation.queries.drawing import DEFAULT_SIZE, MAX_SIZE
from evaluation.queries.models import Mark
from evaluation.queries.pools import TERM_SETS
from evaluation.queries.search.options import METHODS, RANGES, SPLITS, Options
from kwtweet.text.languages import LANGUAGES


class TermsField(forms.CharField):
    """Shows a list with commas between. What is typed is read by `parse_terms`."""

    def __init__(self, label: str, rows: int = 0, required: bool = False, **options: Any) -> None:
        attrs = {"dir": "auto", "autocapitalize": "none", "spellcheck": "false"}
        widget = forms.Textarea(attrs | {"rows": rows}) if rows else forms.TextInput(attrs)
        super().__init__(label=label, widget=widget, required=required, **options)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value


def _number(kind: type, name: str, label: str, help_text: str = "") -> Any:
    """The field for a numeric option, with its range and default."""
    (low, high), default = RANGES[name], getattr(Options, name)
    return kind(
        label=label,
        help_text=help_text,
        min_value=low,
        max_value=high,
        initial=default,
        required=default is not None,
    )


class QueryForm(forms.Form):
    topic = forms.CharField(
        max_length=200, help_text="It completes the question “Is this post about …?”"
    )
    seeds = TermsField(
        "Seed terms",
        required=True,
        help_text="A few words, phrases or hashtags, with commas between. Put the plainest first.",
    )


class ExpandForm(forms.Form):
    neighbours = _number(forms.IntegerField, "neighbours", "Neighbours for each seed")


class PruneForm(forms.Form):
    added = TermsField("Your own candidates", help_text="With commas between.")


class DrawForm(forms.Form):
    size = forms.IntegerField(
        label="Posts to draw", min_value=1, max_value=MAX_SIZE, initial=DEFAULT_SIZE
    )


class MarkForm(forms.Form):
    mark = forms.IntegerField()
    verdict = forms.ChoiceField(choices=Mark.Verdict, required=False)


class SelectForm(forms.Form):
    method = forms.ChoiceField(choices=METHODS, initial=Options.method)
    size = _number(forms.IntegerField, "size", "Terms, at most")
    beta = _number(forms.FloatField, "beta", "Beta", "Above 1 favours recall; below, precision.")
    keep = TermsField("Terms to keep", help_text="Write an exclusion as -term.")
    ban = TermsField("Candidates to ban", help_text="Phrases that hold them go too.")
    expert = TermsField("An expert's list", help_text="To compare with.")
    max_exclusions = _number(forms.IntegerField, "max_exclusions", "Exclusions to find, at most")
    share = _number(
        forms.FloatField,
        "share",
        "True share of relevant posts",
        "Such as 0.05. Empty: the pool's.",
    )
    min_gain = _number(
        forms.FloatField, "min_gain", "Least gain for a term", "Empty: set by the label count."
    )
    split = forms.ChoiceField(label="Hold out", choices=SPLITS, initial=Options.split)
    held_out = _number(forms.FloatField, "held_out", "Share to hold out")
    anchor = TermsField("Anchor for reach", help_text="Empty: the first seed.")
    seed = _number(forms.IntegerField, "seed", "Random seed")

    MAIN = ("method", "size", "beta")


class TermsForm(forms.Form):
    terms = TermsField(
        "Terms", rows=2, required=True, help_text="With commas between. -term is an exclusion."
    )


class FiltersForm(forms.Form):
    language = forms.ChoiceField(
        choices={"": "Any"} | {code: name for code, name in LANGUAGES.items() if code != "und"},
        required=False,
    )
    no_reposts = forms.BooleanField(label="Leave out reposts", required=False)


def _networks() -> dict[str, str]:
    """Those that can be asked come first. Mastodon needs no login."""
    ready = configured_networks() | {"mastodon": NETWORKS["mastodon"].label}
    others = (name for name in NETWORKS if name not in ready)
    return ready | {name: f"{NETWORKS[name].label} (no login set)" for name in others}


class CollectForm(FiltersForm):
    using = forms.ChoiceField(
        choices=[(name, name) for name in TERM_SETS], widget=forms.HiddenInput
    )
    network = forms.ChoiceField(choices=_networks)
    server = forms.CharField(
        label="Mastodon server",
        required=False,
        max_length=200,
        help_text="Such as mastodon.social, unless the site has one set.",
    )
    maximum = forms.IntegerField(label="Posts, at most", min_value=1, initial=DEFAULT_MAXIMUM)

    EXTRA_READS = paid_reads("x", 0)
