"""What TopicRank and MultipartiteRank share: topics of candidates, and their closeness."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage

from evaluation.extractors.batch import Batch
from evaluation.extractors.candidates import Candidates, tagged_runs
from evaluation.extractors.graphs import GraphExtractor, pairs, undirected
from evaluation.extractors.parts_of_speech import tagged_words
from evaluation.extractors.words import Ints, first_seen

# Every pair of a text's phrases is an edge. This many is a text of about 20,000 words.
MOST_PHRASES = 5000


@dataclass(frozen=True)
class Topics:
    candidates: Candidates
    topic: Ints  # of each candidate
    first: Ints  # each topic's first candidate
    closeness: sparse.csr_array  # between the candidates of different topics


class TopicExtractor(GraphExtractor):
    max_words: int = Field(default=5, ge=1, le=100)
    min_characters: int = Field(default=2, ge=2, le=100)
    # Just under 0.75, so that topics merge when more than a quarter of their stems overlap.
    distance: float = Field(default=0.74, ge=0, lt=1)

    def topics(self, batch: Batch) -> Topics:
        return batch.shared(find_topics, self.max_words, self.min_characters, self.distance)


def find_topics(batch: Batch, max_words: int, min_characters: int, distance: float) -> Topics:
    words = batch.shared(tagged_words)
    spans = tagged_runs(words, max_words)
    spans = spans.where(spans.all(words.is_content)).at_least(min_characters)
    post = words.post[spans.start]
    if np.bincount(post).max(initial=0) > MOST_PHRASES:
        raise ValueError(f"too long for a topic graph: over {MOST_PHRASES:,} phrases")
    candidates = Candidates(spans)
    topic, first = first_seen(_clusters(candidates, distance), np.arange(len(candidates)))

    left, right = pairs(np.searchsorted(post, post, side="right"))
    gap = spans.start[right] - (spans.start[left] + spans.length[left] - 1)
    left, right = candidates.of_occurrence[left], candidates.of_occurrence[right]
    apart = topic[left] != topic[right]
    closeness = undirected(left[apart], right[apart], 1 / gap[apart], len(candidates))
    return Topics(candidates, topic, first, closeness)


def _clusters(candidates: Candidates, distance: float) -> Ints:
    """Average-linkage clusters on the Jaccard distance between sets of stems."""
    cluster = np.arange(len(candidates))
    tokens, candidate = candidates.first.tokens()
    term, _ = candidates.first.words.terms(tokens)
    # In most posts no stem comes twice, so each candidate is a topic already.
    for post in np.unique(candidates.post[candidate[np.bincount(term)[term] > 1]]):
        start, end = np.searchsorted(candidates.post, [post, post + 1])
        low, high = np.searchsorted(candidate, [start, end])
        if end - start > 1:
            stems = np.zeros((end - start, np.ptp(term[low:high]) + 1), dtype=bool)
            stems[candidate[low:high] - start, term[low:high] - term[low]] = True
            tree = linkage(stems, method="average", metric="jaccard")
            cluster[start:end] = start + fcluster(tree, distance, criterion="distance") - 1
    return cluster
