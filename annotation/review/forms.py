from django import forms

from annotation.review.models import Decision
from annotation.tagging.answers import MAX_KEYWORD_LENGTH

Action = Decision.Action


class RulingForm(forms.Form):
    action = forms.ChoiceField(
        choices=[(action, action.label) for action in (Action.ACCEPT, Action.DROP, Action.CORRECT)]
    )
    keyword = forms.CharField()
    replacement = forms.CharField(required=False, max_length=MAX_KEYWORD_LENGTH)
    everywhere = forms.BooleanField(required=False)


class FinishForm(forms.Form):
    seen_at = forms.DateTimeField(required=False)


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=500)
