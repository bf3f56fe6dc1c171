"""Which posts and keywords are gold."""

from dataclasses import dataclass

from annotation.projects.models import Project
from annotation.review.tally import Tally
from kwtweet.errors import InputError

MOST = 50


@dataclass(frozen=True)
class Rule:
    min_votes: int = 1  # for a keyword; 1 is the union of the answers
    min_answers: int = 2  # people who gave keywords for the post
    reviewed_only: bool = False

    def __post_init__(self) -> None:
        for name, value in {"votes": self.min_votes, "answers": self.min_answers}.items():
            if not 1 <= value <= MOST:
                raise InputError(f"The minimum of {name} must be from 1 to {MOST}, not {value}.")

    @classmethod
    def of(
        cls,
        project: Project,
        min_votes: int = 1,
        min_answers: int | None = None,
        reviewed_only: bool = False,
    ) -> "Rule":
        """By default a post needs two answers, unless the project asks for only one."""
        if min_answers is None:
            min_answers = min(2, project.answers_per_post)
        return cls(min_votes, min_answers, reviewed_only)

    def keywords(self, tally: Tally) -> list[str]:
        """Most votes first, then in order of first mention."""
        votes = sorted(tally.votes, key=lambda vote: -len(vote.members))
        return [v.keyword for v in votes if v.is_accepted or len(v.members) >= self.min_votes]

    def objection(self, tally: Tally) -> str:
        """Why the post is left out, or nothing."""
        if len(tally.members) < self.min_answers:
            return f"Fewer than {self.min_answers} answers"
        if not tally.with_keywords:
            return "Everyone found that no keyword applies"
        if tally.with_keywords < self.min_answers:
            return f"Fewer than {self.min_answers} people gave keywords"
        if self.reviewed_only and not tally.is_reviewed:
            return "Not reviewed yet"
        if not tally.votes:
            return "Review dropped every keyword"
        return "" if self.keywords(tally) else f"No keyword has {self.min_votes} votes"

    def __str__(self) -> str:
        keywords = (
            "the union of its answers"
            if self.min_votes == 1
            else f"the keywords that got at least {self.min_votes} votes or were accepted in review"
        )
        answers = "1 answer has" if self.min_answers == 1 else f"{self.min_answers} answers have"
        reviewed = " and it has been reviewed" if self.reviewed_only else ""
        return f"A post enters when at least {answers} keywords{reviewed}. Its gold is {keywords}."
