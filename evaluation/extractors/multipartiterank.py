"""MultipartiteRank: rank phrases across topics, promoting the first of each."""

import numpy as np
from pydantic import Field
from scipy import sparse

from evaluation.extractors.base import Ranking
from evaluation.extractors.batch import Batch
from evaluation.extractors.graphs import pagerank
from evaluation.extractors.topics import TopicExtractor


class MultipartiteRank(TopicExtractor):
    alpha: float = Field(default=1.1, ge=0, le=1000)

    def extract(self, batch: Batch, top: int) -> list[Ranking]:
        topics = self.topics(batch)
        candidates, size = topics.candidates, len(topics.candidates)
        leader = topics.first[topics.topic]
        later = np.flatnonzero(leader != np.arange(size))
        position = candidates.first.words.position[candidates.first.start[leader[later]]] + 1
        # An edge into a topic's first phrase gains the weight of those into its other phrases.
        promotion = sparse.csr_array(
            (self.alpha * np.exp(1 / position), (later, leader[later])), (size, size)
        )
        links = topics.closeness + topics.closeness @ promotion
        return candidates.ranked(pagerank(links, candidates.post, self.damping), top)
