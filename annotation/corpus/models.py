from django.db import models

from annotation.projects.models import NO_GROUP, Project


class Post(models.Model):
    class Status(models.TextChoices):
        """Whether annotators are given the post and, if not, why."""

        POOL = "pool", "In the pool"
        NO_TEXT = "no_text", "No text"
        UNSAMPLED = "unsampled", "Outside the sample"
        CHECK = "check", "Check post"
        WITHDRAWN = "withdrawn", "Withdrawn in review"

    project = models.ForeignKey(Project, models.CASCADE, related_name="posts", db_index=False)
    external_id = models.CharField(max_length=500, help_text="The id that users know it by.")
    text = models.TextField(blank=True)
    author = models.CharField(max_length=300, blank=True)
    followers = models.PositiveBigIntegerField(null=True)
    created_at = models.DateTimeField(null=True)
    language = models.CharField(max_length=20, blank=True)
    is_repost = models.BooleanField(default=False)
    network = models.CharField(max_length=300, blank=True, help_text="Where it can be hydrated.")
    text_removed_at = models.DateTimeField(null=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.POOL)
    group = models.PositiveSmallIntegerField(default=NO_GROUP)
    answer_count = models.PositiveIntegerField(default=0, help_text="Surplus answers left out.")
    disagreement = models.FloatField(null=True, help_text="Null until review has worked it out.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "external_id"], name="post_id_once"),
            models.CheckConstraint(
                condition=~models.Q(text="", status__in=["pool", "check"]),
                name="post_without_text_is_not_leased",
            ),
        ]
        indexes = [
            # The order in which posts are leased, so a lease costs the same in any size of pool.
            models.Index(
                fields=["project", "status", "group", "-answer_count", "id"], name="post_queue"
            )
        ]

    def __str__(self) -> str:
        return self.external_id
