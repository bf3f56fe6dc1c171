"""The settings of a report in prose, for a paper's methods section."""

from evaluation.scoring.matches import Match
from evaluation.scoring.report import Report
from evaluation.scoring.settings import Average
from kwtweet.text.languages import LANGUAGES

_MATCHES = {
    Match.DEFAULT: "after Unicode normalisation, case folding, and removing a leading # or @ "
    "and surrounding punctuation",
    Match.EXACT: "after case folding alone",
    Match.STEMMED: "after normalising them and stemming each word with Snowball",
}


def methods_paragraph(report: Report) -> str:
    sentences = [*_data(report), *_methods(report), *_statistics(report)]
    return " ".join(filter(None, sentences))


def _data(report: Report) -> list[str]:
    posts, versions = report.posts, report.signature["versions"]
    left_out = {"text": posts.without_text, "gold keywords": posts.without_gold}
    missing = " and ".join(f"{n:,} without {what}" for what, n in left_out.items() if n)
    return [
        f"We scored {posts.scored:,} post{'s' * (posts.scored != 1)} "
        f"(language: {LANGUAGES[report.settings.language]}) with KWTweet {versions['kwtweet']}"
        + (f", leaving out {missing}." if missing else "."),
        f"Of their {posts.gold_keywords:,} gold keywords, {posts.absent_share:.1%} do not occur "
        "in the text."
        if posts.gold_keywords
        else "",
        "Some or all of the gold keywords are model-labelled." if posts.is_model_labelled else "",
    ]


def _methods(report: Report) -> list[str]:
    settings, stated = report.settings, report.signature["settings"]
    folds = len(report.results[0].folds)
    taggers = {
        "lexicon": "Parts of speech came from the Brill lexicon bundled with TextBlob.",
        "none (non-stop words)": "With no tagger, graph methods took non-stop words as nouns.",
    }
    tagger = stated.get("tagger")
    return [
        f"The methods were {', '.join(row.method for row in report.results)}, at KWTweet's "
        "default parameters unless others are named.",
        f"YAKE was the yake library {report.signature['versions']['yake']} with n = "
        f"{settings.max_words or 2}, a window of 1 and no de-duplication."
        if "yake" in settings.methods
        else "",
        "Its variants were rescored from the library's own features; a dropped feature counts as "
        "0 in a sum and 1 in a product, and a zero denominator as 1e-9."
        if settings.study
        else "",
        f"Keywords were limited to a length of {settings.max_words} in words."
        if settings.max_words
        else "",
        taggers.get(tagger, f"Parts of speech came from {tagger}.") if tagger else "",
        f"Trained methods ({stated['cross_validated']}) were cross-validated in {folds} folds by "
        f"{settings.folds_by}, with identical texts in one fold."
        if stated["cross_validated"]
        else "",
    ]


def _statistics(report: Report) -> list[str]:
    settings, top = report.settings, report.settings.top
    pairs = "post" if settings.pair_by == "post" else f"{len(report.results[0].folds)} seeded folds"
    return [
        f"A keyword counts as correct when it equals a gold keyword {_MATCHES[settings.match]}.",
        f"Precision, recall and F1 at {top} are "
        + (
            f"means over posts, with precision always divided by {top}"
            if settings.average == Average.MACRO
            else "micro-averaged over all keywords"
        )
        + "; average precision is divided by the number of gold keywords.",
        "Intervals are 95% percentile intervals from 1,000 bootstrap resamples of the posts "
        f"(seed {settings.seed}).",
        f"Differences from {settings.baseline} were tested with a t-test paired by {pairs}, "
        "one-sided in the direction observed, with Holm's correction for each metric of a table."
        if len(report.results) > 1
        else "",
    ]
