"""Keywords for sets of posts: each post's keywords summed, against the posts read as one text."""

from annotation.corpus.readers import read_gold
from benchmarks.common import print_table
from evaluation.extractors.batch import Batch
from evaluation.extractors.registry import create
from evaluation.scoring.matches import Match, match_key
from evaluation.scoring.post_sets import TOP, score_sets, sets_table
from evaluation.scoring.tables import with_mark
from tests.support.data import RESEARCH_DATA

CASES = [
    ("kwtweet", "en", "author"),
    ("kwtweet", "en", "week"),
    ("kwtweet", "en", "hashtag"),
    ("mturk", "en", "hashtag"),
    ("marujo", "en", "hashtag"),
    ("persian", "fa", "hashtag"),
]
METHODS = ("tweet", "yake", "textrank", "tfidf")


def compare(name: str, language: str, by: str) -> list[object]:
    records = [r for r in read_gold(RESEARCH_DATA / name / "gold.jsonl").records if r.keywords]
    batch = Batch([record.post.text for record in records], language)
    extractors = {method: create(method) for method in METHODS}
    keywords = {
        method: [[keyword for keyword, _ in found] for found in extractor.extract(batch, TOP)]
        for method, extractor in extractors.items()
    }
    key = match_key(Match.DEFAULT, language)
    result = score_sets(by, records, batch, keywords, extractors, key)
    cells = dict(sets_table(result).rows)
    pairs = (f"{with_mark(cells[method][0])} / {cells[method][2]}" for method in METHODS)
    return [f"{name}, by {by}", result.sets, *pairs]


if __name__ == "__main__":
    print_table(["nDCG@10, summed / joined", "Sets", *METHODS], [compare(*case) for case in CASES])
