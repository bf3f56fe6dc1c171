"""SingleRank: PageRank over words, weighted by their co-occurrences."""

from evaluation.extractors.graphs import WordGraphExtractor


class SingleRank(WordGraphExtractor):
    """The shared stages as they are: the other word-graph methods each depart from it."""
