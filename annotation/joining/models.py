from django.conf import settings
from django.core.validators import MaxValueValidator, RegexValidator, URLValidator
from django.db import models

from annotation.projects.models import Invitation, Member


class Crowd(models.Model):
    """What an annotators' invitation needs in order to serve a paid study."""

    invitation = models.OneToOneField(Invitation, models.CASCADE, related_name="crowd")
    id_parameter = models.CharField(
        "link parameter with the participant's id",
        max_length=50,
        blank=True,
        default="PROLIFIC_PID",
        validators=[RegexValidator(r"\A[\w-]+\Z", "Give the name alone, such as PROLIFIC_PID.")],
        help_text="Empty: no id is recorded.",
    )
    quota = models.PositiveIntegerField(
        "posts each",
        default=50,
        validators=[MaxValueValidator(10**6)],
        help_text="Check posts included. 0: as many as there are.",
    )
    completion_code = models.CharField(max_length=100, blank=True, help_text="Shown at the end.")
    completion_url = models.CharField(
        "completion address",
        max_length=1000,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text="Linked at the end.",
    )

    def __str__(self) -> str:
        return f"Crowd of {self.invitation.project}"


class Participant(models.Model):
    crowd = models.ForeignKey(Crowd, models.CASCADE, related_name="participants")
    member = models.OneToOneField(Member, models.CASCADE, related_name="participant")
    # The id names a person, so it goes when their account does.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    external_id = models.CharField(max_length=100, blank=True)
    completed_at = models.DateTimeField(null=True, help_text="When they were shown the code.")

    def __str__(self) -> str:
        return self.external_id or str(self.member)
