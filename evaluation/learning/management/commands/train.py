from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from annotation.corpus.command_options import GoldReading
from annotation.projects.commands import ProjectOption, open_project
from annotation.projects.log import record
from annotation.releases.rule import GoldRule
from evaluation.runs.commands import ExtractorCommand
from evaluation.scoring.settings import Settings
from kwtweet.commands import JsonOption, takes_options
from kwtweet.errors import InputError
from kwtweet.files import write_file
from kwtweet.signature import one_line

if TYPE_CHECKING:
    from evaluation.learning.curve import Curve, Mean


class Command(ExtractorCommand):
    help = "Train the learned extractor and save it, for `extract --method learned --model FILE`."

    @takes_options
    def handle(
        self,
        gold: Annotated[
            Path | None, Argument(help="A table of text and keywords, or a .key archive.")
        ] = None,
        project: ProjectOption = "",
        release: Annotated[str, Option(help="Of the project. Default: its gold now.")] = "",
        output: Annotated[Path | None, Option(metavar="FILE", help="Save the model.")] = None,
        curve: Annotated[bool, Option("--curve", help="Print the learning curve.")] = False,
        as_json: JsonOption = False,
        *,
        settings: Annotated[Settings, Settings.only("folds_by", "max_words", "language", "seed")],
        rule: GoldRule,
        options: GoldReading,
    ) -> None:
        if not (output or curve):
            raise InputError("Give --output FILE to save the model, or --curve, or both.")
        if output and gold and output.resolve() == gold.resolve():
            raise InputError(f"The model would overwrite {gold}. Give --output another name.")
        if rule != GoldRule() and (gold or release):
            raise InputError(
                "A file's or a release's gold is fixed, so no gold rule applies to it."
            )
        gold_set = self.choose_gold(gold, project, release, options, rule)

        from evaluation.extractors.learned.saving import save
        from evaluation.learning.curve import Training, join_folds

        training = Training(gold_set, settings)
        folds = training.folds if curve else []
        if without_text := training.experiment.without_text:
            self.note(f"Posts left out for having no text: {without_text:,}.")
        if outside := len(gold_set.records) - len(training.experiment.gold.records):
            self.note(f"Posts left out for being outside the training split: {outside:,}.")
        if gold_set.is_model_labelled:
            self.note("The gold is model-labelled.")
        model = training.train()
        if output:
            write_file(output, save(model))
            if project:
                record(open_project(project), "train", file=output.name, count=model.posts)
            self.note(f"Saved a model of {model.posts:,} posts in {output}.")
        found = join_folds(list(map(training.score_fold, folds)), settings.seed) if curve else None
        if as_json:
            facts = {"posts": model.posts, "language": model.language, "max_words": model.max_words}
            self.say_json(facts | {"curve": found, "signature": training.signature})
        elif found:
            self.say(f"{_table(found)}\n\n{found['advice']}\n{one_line(training.signature)}")


def _table(curve: "Curve") -> str:
    def row(method: str, posts: int, figure: "Mean") -> str:
        ends = " to ".join(f"{end:.3f}" for end in figure["interval"] or ())
        return f"{method:<8}{posts:>15,}{figure['value']:>8.3f}  {ends}"

    rows = [row("learned", point["posts"], point) for point in curve["points"]]
    header = "Method   Labelled posts  MAP@10  95% interval"
    return "\n".join([header, row("tweet", 0, curve["tweet"]), *rows])
