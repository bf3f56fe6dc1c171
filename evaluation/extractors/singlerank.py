"""SingleRank (Wan and Xiao 2008, "Single Document Keyphrase Extraction Using Neighborhood
Knowledge"): TextRank with a wider window, and links weighted by co-occurrence."""

from evaluation.extractors.graphs import WordGraphExtractor


class SingleRank(WordGraphExtractor):
    """The shared stages as they are: the other word-graph methods each depart from it."""
