"""Results post by post: one method's worst posts, and two methods side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotation.projects.models import Member
from evaluation.runs import predictions
from evaluation.runs.models import Result
from evaluation.runs.packing import unpack
from evaluation.scoring.matches import match_key, spellings
from evaluation.scoring.metrics import AP, SCORED
from evaluation.scoring.significance import paired_p
from evaluation.withholding import withheld_ids
from kwtweet.errors import InputError
from kwtweet.text.occurrence import absent_keywords


@dataclass
class Predicted:
    keyword: str
    hit: bool


@dataclass
class Missed:
    keyword: str
    absent: bool  # from the text


@dataclass
class Attempt:
    """One method on one post. Without `keywords` once the post's text has been removed."""

    method: str
    average_precision: float
    keywords: list[Predicted] | None
    missed: list[Missed]


@dataclass
class ScoredPost:
    id: str
    text: str
    gold: list[str]
    attempts: list[Attempt]


class Listing:
    """The posts on which all these results were scored. Only those asked for are loaded.

    One result's worst come first; of two, those where the first is furthest ahead. Posts that
    are withheld from the reader count in the tally, and are not listed.
    """

    def __init__(self, reader: Member, *results: Result) -> None:
        if len({result.run.basis for result in results}) > 1:
            raise InputError("These two were scored on different posts or with other settings.")
        self.results = results
        self.scores = np.array([unpack(result.scores)[0] for result in results])
        scored = np.flatnonzero(self.scores[:, :, SCORED].all(axis=0))
        first, *others = self.scores[:, scored, AP]
        self.lead = (first - sum(others)).round(12)
        order = scored[np.argsort(-self.lead if others else self.lead, kind="stable")]
        self.post_ids, hidden = results[0].run.post_ids or [], withheld_ids(reader)
        self.order = [place for place in order.tolist() if self.post_ids[place] not in hidden]
        self.withheld = len(order) - len(self.order)

    def tally(self) -> dict[str, float | None]:
        """The first of two against the second, by each post's average precision."""
        return {
            "wins": int((self.lead > 0).sum()),
            "ties": int((self.lead == 0).sum()),
            "losses": int((self.lead < 0).sum()),
            "map_difference": float(self.lead.mean()) if len(self.lead) else None,
            "p": paired_p(self.lead),
        }

    def __len__(self) -> int:
        return len(self.order)

    def __getitem__(self, page: slice) -> list[ScoredPost]:
        run = self.results[0].run
        places = {self.post_ids[place]: place for place in self.order[page]}
        gold = dict(run.release.read("items"))
        posts = run.project.posts.filter(external_id__in=list(places))
        texts = dict(posts.values_list("external_id", "text"))
        given = [predictions.stored(result.run, list(places)) for result in self.results]
        settings = run.settings
        key = match_key(settings.match, settings.language)

        def attempt(side: int, post: str) -> Attempt:
            method, text = self.results[side].method, texts.get(post, "")
            precision = float(self.scores[side, places[post], AP])
            # An upload may simply lack a post.
            keywords: Sequence[str] | None = (
                given[side].get(post, {}).get(method, [] if text else None)
            )
            if keywords is None:
                return Attempt(method, precision, None, [])
            wanted = spellings(gold[post], key)
            found = dict(list(spellings(keywords, key).items())[: settings.top])
            missed = [keyword for form, keyword in wanted.items() if form not in found]
            absent = absent_keywords(missed, text) if text else []
            return Attempt(
                method,
                precision,
                [Predicted(keyword, form in wanted) for form, keyword in found.items()],
                [Missed(keyword, keyword in absent) for keyword in missed],
            )

        return [
            ScoredPost(
                post,
                texts.get(post, ""),
                list(spellings(gold[post], key).values()),
                [attempt(side, post) for side in range(len(self.results))],
            )
            for post in places
        ]
