"""Every figure of a data set, with its files."""

from collections.abc import Callable, Sequence
from typing import Any

from annotation.corpus.readers.records import KeywordRecord, PostRecord
from annotation.releases.figures import activity, keywords
from annotation.releases.figures.figure import Figure, Lacking
from kwtweet.signature import data_hash, sign
from kwtweet.tables import table_bytes

OF_GOLD: dict[str, Callable[[Any], Figure]] = {
    "Keywords per post": keywords.keywords_per_post,
    "Words per keyword": keywords.words_per_keyword,
    "Gold in the text": keywords.gold_in_text,
    "Keyword clouds": keywords.keyword_clouds,
}
OF_POSTS: dict[str, Callable[[Any], Figure]] = {
    "Posts per day": activity.posts_per_day,
    "Posts per day by author": activity.posts_per_day_by_author,
    "Followers and posts": activity.followers_and_posts,
    "Authors": activity.authors,
    "Top hashtag of each day": keywords.top_hashtags,
    "Hashtag clouds": keywords.hashtag_clouds,
}


def describe(
    posts: Sequence[PostRecord], gold: Sequence[KeywordRecord]
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The report, and an SVG and a CSV file for each figure that has the data it needs."""
    figures, files = [], {}
    for title, make in (OF_GOLD | OF_POSTS).items():
        name = title.lower().replace(" ", "-")
        entry: dict[str, Any] = {"name": name, "title": title, "lacking": None}
        try:
            figure = make(gold if title in OF_GOLD else posts)
        except Lacking as lacking:
            entry["lacking"] = str(lacking)
        else:
            entry |= {"caption": figure.caption, "header": figure.header, "rows": figure.rows}
            entry |= figure.facts
            files[f"{name}.svg"] = figure.draw()
            files[f"{name}.csv"] = table_bytes(figure.header, figure.rows, "csv")
        figures.append(entry)
    data = data_hash(
        [[p.id, p.text, p.author, p.followers, p.created_at] for p in posts]
        + [[record.post.id, record.keywords] for record in gold]
    )
    report = {
        "posts": len(posts),
        "gold_posts": len(gold),
        "keywords": sum(len(record.keywords) for record in gold),
        "authors": len({post.author for post in posts} - {""}),
        "figures": figures,
        "signature": sign(data, {}),
    }
    return report, files
