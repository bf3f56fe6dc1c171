"""What a release would hold if it were made now."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from annotation.agreement import reports
from annotation.agreement.universes import AnsweredPost, Universe, sheet_for
from annotation.agreement.wording import counted
from annotation.corpus.readers.ids import UNHYDRATABLE
from annotation.projects.models import Project
from annotation.releases import jobs
from annotation.releases.archive.contents import Item
from annotation.releases.gold import GoldPost, gold_state, select
from annotation.releases.privacy import pseudonyms, whole_posts
from annotation.releases.rule import GoldRule
from kwtweet.jobs.latest import Work
from kwtweet.jobs.models import Job
from kwtweet.text.normalise import normalise

EXAMPLES = 10


class Draft:
    def __init__(self, project: Project, rule: GoldRule) -> None:
        self.project = project
        self.selection = select(project, rule)
        self.models = reports.model_annotators(project)
        raw = {post.id: post for post in reports.answered_posts(project)}
        self.answered: dict[str, AnsweredPost] = {
            gold.post.id: raw[gold.post.id] for gold in self.selection.posts if gold.tally
        }

    def summary(self) -> dict[str, Any]:
        posts = self.selection.posts
        answers = Counter(name for post in self.answered.values() for name in post.answers)
        networks = Counter(gold.post.network for gold in posts)
        left_out = sorted(self.selection.left_out.items(), key=lambda row: (-len(row[1]), row[0]))
        return {
            "posts": len(posts),
            "keywords": sum(len(gold.keywords) for gold in posts),
            "imported": len(posts) - len(self.answered),
            "model_imported": sum(gold.is_model for gold in posts if not gold.tally),
            "overridden": self.selection.overridden,
            "answers": answers.total(),
            "model_answers": sum(answers[model] for model in self.models),
            "people": len(answers.keys() - self.models),
            "models": len(answers.keys() & self.models),
            "left_out": [{"reason": reason} | _listed(ids) for reason, ids in left_out],
            "networks": {name: networks[name] for name in sorted(networks.keys() - UNHYDRATABLE)},
            "unhydratable": _listed(
                [gold.post.id for gold in posts if gold.post.network in UNHYDRATABLE]
            ),
            "whole_posts": _listed(
                [gold.post.id for gold in posts if whole_posts(gold.keywords, gold.post.text)]
            ),
        }

    def items(self) -> list[Item]:
        names = pseudonyms(self.answered.values(), self.models)
        withheld: dict[str, str] = {}
        return [self._item(gold, names, withheld) for gold in self.selection.posts]

    def _item(self, gold: GoldPost, names: dict[str, str], withheld: dict[str, str]) -> Item:
        # A .key file has one keyword a line.
        keywords = [" ".join(keyword.split()) for keyword in gold.keywords]
        item = Item(gold.post.id, keywords, gold.post.network, gold.is_model)
        if gold.tally is None:
            return item
        post = self.answered[item.id]
        kept = {normalise(vote.keyword) for vote in gold.tally.votes}
        public = kept.difference(whole_posts(kept - set(map(normalise, item.keywords)), post.text))

        def shown(keyword: str) -> str:
            # No normalised keyword starts with "#", so none can be mistaken for these.
            if keyword in public:
                return keyword
            return withheld.setdefault(keyword, f"#withheld-{len(withheld) + 1}")

        for annotator in sorted(post.answers, key=names.__getitem__):
            item.answers[names[annotator]] = list(map(shown, sorted(post.answers[annotator])))
        if sheet := sheet_for(post, Universe.CANDIDATES, self.project.language):
            item.candidates = len(sheet.votes())
        return item


def warnings(summary: dict[str, Any]) -> list[str]:
    """What an admin should know before they publish."""
    found = []
    if whole := summary["whole_posts"]["posts"]:
        found.append(
            f"A keyword repeats the whole post in {counted(whole, 'post')}, which gives the "
            f"text away: {', '.join(summary['whole_posts']['examples'])}. "
            "Correct it in review or, if the gold was imported, in its file."
        )
    if unhydratable := summary["unhydratable"]["posts"]:
        found.append(
            f"{counted(unhydratable, 'id')} cannot be hydrated from any network, "
            "so others will not be able to fetch the texts."
        )
    if overridden := summary["overridden"]:
        found.append(
            f"Imported gold is used instead of the answers in {counted(overridden, 'post')}."
        )
    return found


def preview_work(project: Project, rule: GoldRule) -> Work:
    call = jobs.PREVIEW(**asdict(rule))
    return Work(project, "Preview a release", call, lambda: gold_state(project))


def preview_job(job: Job, **rule: Any) -> dict[str, Any]:
    return Draft(job.project, GoldRule(**rule)).summary()


def _listed(ids: list[str]) -> dict[str, Any]:
    return {"posts": len(ids), "examples": ids[:EXAMPLES]}
