"""Keep posts' texts and annotators' identities out of a public archive."""

import re
from collections import defaultdict
from collections.abc import Iterable

from annotation.agreement.universes import AnsweredPost, words_of
from annotation.projects.models import Project
from kwtweet.signature import data_hash

# A shorter text, such as "Good morning", can stand in guidelines by chance.
_QUOTABLE_WORDS = 4


def whole_posts(keywords: Iterable[str], text: str) -> list[str]:
    """The keywords that repeat every word of the post."""
    # Splitting is far quicker than tokenising, and rules out nearly every keyword.
    at_least = sum(word.isalpha() and word != "RT" for word in text.split())
    long_enough = [keyword for keyword in keywords if len(keyword.split()) >= at_least]
    words = words_of(text) if long_enough else []
    return [keyword for keyword in long_enough if words and words_of(keyword) == words]


def pseudonyms(posts: Iterable[AnsweredPost], models: set[str]) -> dict[str, str]:
    """Numbered in an order that follows from the answers alone, so it says nothing of anyone."""
    work = defaultdict(list)
    for post in posts:
        for annotator, keywords in post.answers.items():
            work[annotator].append([post.id, sorted(keywords)])
    ordered = sorted(work, key=lambda annotator: data_hash(work[annotator]))
    kinds = {
        "annotator": [annotator for annotator in ordered if annotator not in models],
        "model": [annotator for annotator in ordered if annotator in models],
    }
    return {
        annotator: f"{kind}-{number}"
        for kind, annotators in kinds.items()
        for number, annotator in enumerate(annotators, 1)
    }


def redact(guidelines: str, project: Project) -> str:
    """Guidelines may give a member's address to write to, or quote a post as an example."""
    for text in project.posts.exclude(text="").values_list("text", flat=True).iterator():
        if text in guidelines and len(words_of(text)) >= _QUOTABLE_WORDS:
            guidelines = guidelines.replace(text, "(post removed)")
    for name, email in project.members.values_list("name", "user__email"):
        if "@" in (address := email or name):
            guidelines = re.sub(re.escape(address), "(address removed)", guidelines, flags=re.I)
    return guidelines
