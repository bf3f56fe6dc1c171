"""How many absent gold keywords review's proposals mend: `python -m benchmarks.vocabulary`."""

from annotation.corpus.readers import read_gold
from annotation.review.spelling import corrections
from benchmarks.common import print_table
from kwtweet.text.normalise import distinct_keywords
from kwtweet.text.occurrence import absent_keywords
from tests.support.data import RESEARCH_DATA


def measure(name: str) -> list[object]:
    total = absent = proposed = mended = 0
    for record in read_gold(RESEARCH_DATA / name / "gold.jsonl").records:
        text, keywords = record.post.text, list(distinct_keywords(record.keywords, "en").values())
        lacking = absent_keywords(keywords, text, "en")
        total, absent = total + len(keywords), absent + len(lacking)
        for keyword, (_, new) in corrections(keywords, lacking, text, "en"):
            proposed += 1
            mended += keyword in lacking and not (new and absent_keywords([new], text, "en"))
    return [name, f"{total:,}", absent, proposed, f"{mended} ({mended / absent:.0%})"]


if __name__ == "__main__":
    header = ["Set", "Gold keywords", "Absent from their text", "Proposals", "Absent ones mended"]
    print_table(header, map(measure, ["mturk", "kwtweet"]))
