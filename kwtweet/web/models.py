from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """A form that was sent a moment ago, and where it led. See `repeats`."""

    key = models.CharField(max_length=64, primary_key=True)
    location = models.TextField(blank=True, help_text="Empty until its view has returned.")
    cookies = models.TextField(blank=True)
    sent_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key
