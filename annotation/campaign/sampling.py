"""Choose the posts to tag: by date, by author, and without reposts or repeats. No Django."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from kwtweet.errors import InputError
from kwtweet.text.tokens import without_links


class Candidate(NamedTuple):
    pk: int
    author: str
    followers: int | None
    day: date | None
    is_repost: bool
    text_hash: int  # equal for posts that say the same


def text_hash(text: str) -> int:
    """Copies of a post differ in their shortened links."""
    return hash(" ".join(without_links(text).casefold().split()) or text)


@dataclass(frozen=True)
class Criteria:
    since: date | None = None
    until: date | None = None
    min_posts_per_day: float | None = None
    top_authors: int | None = None
    drop_reposts: bool = False
    drop_duplicates: bool = False


class Sample:
    """The posts that meet the criteria, and how many each criterion left out."""

    def __init__(self, candidates: Iterable[Candidate], criteria: Criteria) -> None:
        self.posts = list(candidates)
        self.left_out: dict[str, int] = {}
        since, until = criteria.since or date.min, criteria.until or date.max
        if criteria.since or criteria.until:
            self._require("a date", lambda post: post.day)
            self._keep("outside the dates", lambda post: post.day and since <= post.day <= until)
        if criteria.drop_reposts:
            self._keep("reposts", lambda post: not post.is_repost)
        if criteria.min_posts_per_day:
            self._require("an author", lambda post: post.author)
            dated = {post.author for post in self.posts if post.day}
            self._require("a date", lambda post: post.author in dated)
            active = self._active_authors(criteria.min_posts_per_day, criteria)
            self._keep("by authors who post too rarely", lambda post: post.author in active)
        if criteria.top_authors:
            self._require("an author", lambda post: post.author)
            known = {post.author for post in self.posts if post.followers is not None}
            self._require("a follower count", lambda post: post.author in known)
            followed = self._most_followed(criteria.top_authors)
            self._keep("by less followed authors", lambda post: post.author in followed)
        if criteria.drop_duplicates:
            first = {post.text_hash: post.pk for post in reversed(self.posts)}
            self._keep("repeated texts", lambda post: first[post.text_hash] == post.pk)

    def _require(self, datum: str, has_it: Callable[[Candidate], object]) -> None:
        if not all(map(has_it, self.posts)):
            self._keep(f"without {datum}", has_it)

    def _keep(self, reason: str, condition: Callable[[Candidate], object]) -> None:
        kept = list(filter(condition, self.posts))
        if not kept:
            raise InputError(
                f"No post would be left: the last {len(self.posts):,} are {reason}. "
                "The sample was not changed."
            )
        self.left_out[reason] = len(self.posts) - len(kept)
        self.posts = kept

    def _active_authors(self, per_day: float, criteria: Criteria) -> set[str]:
        dated = [(post.author, post.day) for post in self.posts if post.day]
        first = criteria.since or min(day for _, day in dated)
        last = criteria.until or max(day for _, day in dated)
        days = (last - first).days + 1
        counts = Counter(author for author, _ in dated)
        return {author for author, posts in counts.items() if posts / days >= per_day}

    def _most_followed(self, count: int) -> set[str]:
        followers: dict[str, int] = {}
        for post in self.posts:
            if post.followers is not None:
                followers[post.author] = max(post.followers, followers.get(post.author, 0))
        return set(sorted(followers, key=lambda author: (-followers[author], author))[:count])
