"""TextRank (Mihalcea and Tarau 2004, "TextRank: Bringing Order into Text").

Link neighbouring nouns and adjectives without weights, run PageRank, and sum over each phrase.
"""

from pydantic import Field
from scipy import sparse

from evaluation.extractors.graphs import WordGraph, WordGraphExtractor


class TextRank(WordGraphExtractor):
    window: int = Field(default=2, ge=2, le=100)

    def links(self, graph: WordGraph) -> sparse.csr_array:
        return graph.links.sign()
