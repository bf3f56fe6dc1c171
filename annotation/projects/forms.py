from django import forms

from annotation.projects.models import Project


class ProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name", "language", "answers_per_post", "max_keywords"]
