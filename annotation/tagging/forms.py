from typing import Any

from django import forms

from annotation.tagging.models import Guidelines, PracticePost
from kwtweet.text.normalise import distinct


class KeywordsField(forms.CharField):
    widget = forms.Textarea({"rows": 3, "dir": "auto", "spellcheck": "false"})

    def __init__(self, **options: Any) -> None:
        super().__init__(help_text="One a line. None means that no keyword applies.", **options)

    def clean(self, value: Any) -> list[str]:
        lines = value if isinstance(value, list) else super().clean(value).splitlines()
        return list(distinct(map(str.strip, lines)).values())


class GoalForm(forms.Form):
    goal = forms.IntegerField(
        label="My goal, in posts",
        min_value=1,
        max_value=1_000_000,
        help_text="Only you see it. You can stop before it, or go past it.",
    )


class AcceptForm(GoalForm):
    version = forms.IntegerField(widget=forms.HiddenInput)
    consent = forms.BooleanField(label="I agree to take part on these terms")

    def __init__(self, *args: Any, guidelines: Guidelines, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.order_fields(["consent"])
        if not guidelines.consent_text:
            del self.fields["consent"]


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
