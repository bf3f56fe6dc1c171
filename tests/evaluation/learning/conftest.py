import pytest

from annotation.releases.freezing import create_release
from annotation.releases.importing import store_gold
from evaluation.extractors.learned import network
from evaluation.learning.catalogue import start_training
from tests.support.demo_gold import demo_gold


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr(network, "ENSEMBLE_SIZE", 1)
    monkeypatch.setattr(network, "FEWEST_STEPS", 20)
    monkeypatch.setattr(network, "MOST_STEPS", 20)


@pytest.fixture
def release(project):
    store_gold(project, demo_gold(40))
    return create_release(project, "v1")


@pytest.fixture
def model(release, run_jobs):
    model = start_training(release)
    run_jobs()
    model.refresh_from_db()
    return model
