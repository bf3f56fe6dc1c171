"""Find posts in a project."""

from django.db.models import Q, QuerySet

from annotation.corpus.models import Post
from annotation.corpus.readers.ids import in_link
from annotation.projects.models import Project

FILTERS = {
    **{status.value: (status.label, Q(status=status)) for status in Post.Status},
    "removed": ("Text removed", Q(text_removed_at__isnull=False)),
    "answered": ("With answers", Q(answer_count__gt=0)),
    "reposts": ("Reposts", Q(is_repost=True)),
}
FILTER_CHOICES = [("", "All posts"), *((name, label) for name, (label, _) in FILTERS.items())]


def find_posts(project: Project, q: str = "", show: str = "") -> QuerySet[Post]:
    """`q` is part of a text, an author, an id or a link. `show` is one of FILTERS."""
    posts = project.posts.order_by("pk")
    if q := q.strip():
        post_id = linked[0] if (linked := in_link(q)) else q
        posts = posts.filter(
            Q(text__icontains=q) | Q(author__iexact=q.removeprefix("@")) | Q(external_id=post_id)
        )
    return posts.filter(FILTERS[show][1]) if show else posts
