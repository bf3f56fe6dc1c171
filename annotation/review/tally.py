"""Each post's keywords and their votes, once review's decisions are applied."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.corpus.models import Post
from annotation.projects.models import Project
from annotation.review.models import Decision
from annotation.tagging.models import Answer, Skip
from kwtweet.text.normalise import distinct, normalise

Action = Decision.Action


@dataclass(slots=True)
class Vote:
    keyword: str
    members: list[int] = field(default_factory=list)
    is_accepted: bool = False  # a reviewer wants it in gold, however few its votes


@dataclass(slots=True)
class Tally:
    post: int
    members: list[int]  # who answered, excluded annotators aside
    with_keywords: int  # how many of them gave a keyword
    votes: list[Vote]  # in order of first mention
    dropped: list[Vote]
    is_reviewed: bool
    is_withdrawn: bool


def tallies(project: Project, post: Post | None = None) -> Iterator[Tally]:
    """One for each post that has a counted answer, in the order of the posts' primary keys."""
    answers = Answer.objects.counted(project).filter(member__is_excluded=False)
    decisions = project.decisions.filter(undone_at=None)
    if post:
        answers = answers.filter(post=post)
        decisions = decisions.filter(Q(post=post) | Q(post=None))
    finished = set(finishing(decisions).values_list("post", flat=True))
    rulings = _Rulings(decisions.order_by("pk"), finished)
    rows = answers.order_by("post", "pk").values_list("post", "member", "keywords")
    for pk, group in groupby(rows.iterator(), itemgetter(0)):
        yield rulings.tally(pk, {member: keywords for _, member, keywords in group})


def finishing(decisions: QuerySet[Decision]) -> QuerySet[Decision]:
    """The marks of "reviewed" that stand. A new flag, answer or correction needs a new look."""
    later = Answer.objects.filter(
        Q(created_at__gt=OuterRef("made_at")) | Q(edited_at__gt=OuterRef("made_at")),
        post=OuterRef("post"),
        kind=Answer.Kind.REGULAR,
    )
    flagged = Skip.objects.filter(
        post=OuterRef("post"), reason__in=Skip.FLAGS, created_at__gt=OuterRef("made_at")
    )
    return decisions.filter(~Exists(later), ~Exists(flagged), action=Action.FINISH, undone_at=None)


class _Rulings:
    def __init__(self, decisions: Iterable[Decision], finished: set[int]) -> None:
        self.finished = finished
        self.on_keyword: dict[tuple[int | None, str], list[Decision]] = defaultdict(list)
        self.withdrawn: set[int | None] = set()
        for decision in decisions:
            if decision.action in Decision.ON_KEYWORDS:
                self.on_keyword[decision.post_id, normalise(decision.keyword)].append(decision)
            elif decision.action == Action.WITHDRAW:
                self.withdrawn.add(decision.post_id)

    def tally(self, post: int, answers: dict[int, list[str]]) -> Tally:
        kept: dict[str, Vote] = {}
        dropped: dict[str, Vote] = {}
        with_keywords = 0
        for member, keywords in answers.items():
            spellings = distinct(keywords)
            with_keywords += bool(spellings)
            for typed in spellings.values():
                keyword, verdict, respelled = self._follow(post, typed)
                votes = dropped if verdict == Action.DROP else kept
                vote = votes.setdefault(normalise(keyword), Vote(keyword))
                vote.is_accepted |= verdict == Action.ACCEPT
                if respelled:
                    vote.keyword = keyword
                if member not in vote.members:
                    vote.members.append(member)
        return Tally(
            post=post,
            members=list(answers),
            with_keywords=with_keywords,
            votes=list(kept.values()),
            dropped=list(dropped.values()),
            is_reviewed=post in self.finished,
            is_withdrawn=post in self.withdrawn,
        )

    def _follow(self, post: int, keyword: str) -> tuple[str, str, bool]:
        """Follow a keyword through the decisions in time: its spelling and verdict at the end."""
        verdict, respelled, last = "", False, 0
        while self.on_keyword:
            form = normalise(keyword)
            about = self.on_keyword.get((post, form), []) + self.on_keyword.get((None, form), [])
            later = [decision for decision in about if decision.pk > last]
            if not later:
                break
            decision = min(later, key=lambda decision: decision.pk)
            last = decision.pk
            if decision.replacement:
                keyword, respelled = decision.replacement, True
            else:
                verdict = decision.action
        return keyword, verdict, respelled
