"""Latent Dirichlet allocation, by variational updates on all posts at once.

scikit-learn's loops over the documents in Python, and alone would cost more than a whole study.
"""

import numpy as np
from scipy import sparse
from scipy.special import digamma

from evaluation.extractors.words import Floats

_CELLS_AT_ONCE = 20_000


def fit_topics(
    counts: sparse.csr_array, topics: int, iterations: int, seed: int
) -> tuple[Floats, Floats]:
    """P(topic | post) as posts × topics, and P(word | topic) as words × topics."""
    prior = 1 / topics
    random = np.random.default_rng(seed)
    of_posts = np.ones((counts.shape[0], topics))
    of_words = random.gamma(100, 0.01, (counts.shape[1], topics))
    post, word = counts.tocoo().coords
    evidence = np.empty(counts.nnz)
    for _ in range(iterations):
        theta, beta = _expected(of_posts, axis=1), _expected(of_words, axis=0)
        for start in range(0, counts.nnz, _CELLS_AT_ONCE):
            cells = slice(start, start + _CELLS_AT_ONCE)
            evidence[cells] = np.einsum("ij,ij->i", theta[post[cells]], beta[word[cells]])
        ratio = sparse.csr_array(
            (counts.data / (evidence + 1e-100), counts.indices, counts.indptr), counts.shape
        )
        of_posts = prior + theta * (ratio @ beta)
        of_words = prior + beta * (ratio.T @ theta)
    return of_posts / of_posts.sum(axis=1, keepdims=True), of_words / of_words.sum(axis=0)


def _expected(dirichlet: Floats, axis: int) -> Floats:
    """exp E[log p] under these Dirichlet parameters."""
    return np.exp(digamma(dirichlet) - digamma(dirichlet.sum(axis=axis, keepdims=True)))
