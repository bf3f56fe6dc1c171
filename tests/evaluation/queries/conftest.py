import pytest

from tests.annotation.corpus.networks import Networks
from tests.evaluation.queries.posts import flood_labels


@pytest.fixture
def flood_networks():
    networks = Networks([label.post.text for label in flood_labels()])
    yield networks
    networks.stop()
