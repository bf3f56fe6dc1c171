import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.tagging.models import Guidelines, PracticePost
from kwtweet.text.normalise import distinct_keywords

# Not a comma inside a number.
_SEPARATOR = re.compile(r"[\n;，、،]|,(?!\d)|(?<!\d),")


class KeywordsField(forms.CharField):
    widget = forms.Textarea({"rows": 3, "dir": "auto", "spellcheck": "false"})

    def __init__(self, **options: Any) -> None:
        help_text = "One a line, or with commas between. None means that no keyword applies."
        super().__init__(help_text=help_text, **options)

    def clean(self, value: Any) -> list[str]:
        lines = value if isinstance(value, list) else _SEPARATOR.split(super().clean(value))
        return list(distinct_keywords(map(str.strip, lines)).values())


class GoalForm(forms.Form):
    goal = forms.IntegerField(
        label=_("My goal, in posts"),
        min_value=1,
        max_value=1_000_000,
        help_text=_("Only you see it. You can stop before it, or go past it."),
    )


class AcceptForm(GoalForm):
    version = forms.IntegerField(widget=forms.HiddenInput)
    consent = forms.BooleanField(label=_("I agree to take part on these terms"))

    def __init__(self, *args: Any, guidelines: Guidelines, asks_goal: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.order_fields(["consent"])
        if not guidelines.consent_text:
            del self.fields["consent"]
        if not asks_goal:
            del self.fields["goal"]


class GuidelinesForm(forms.ModelForm):
    class Meta:
        model = Guidelines
        fields = ["text", "content_warning", "consent_text"]
        widgets = {
            "text": forms.Textarea({"rows": 20, "dir": "auto"}),
            "content_warning": forms.Textarea({"rows": 3, "dir": "auto"}),
            "consent_text": forms.Textarea({"rows": 5, "dir": "auto"}),
        }


class VersionForm(forms.Form):
    version = forms.IntegerField()


class PracticePostForm(forms.ModelForm):
    keywords = KeywordsField(label="Good keywords", required=False)
    field_order = ["text", "keywords"]

    class Meta:
        model = PracticePost
        fields = ["text", "explanation"]
        widgets = {
            "text": forms.Textarea({"rows": 2, "dir": "auto"}),
            "explanation": forms.Textarea({"rows": 2, "dir": "auto"}),
        }
