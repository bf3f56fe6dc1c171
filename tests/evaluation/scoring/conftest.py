import warnings

import pytest

from kwtweet import api


@pytest.fixture
def evaluate():
    def quietly(*arguments, **options):
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return api.evaluate(*arguments, **options)

    return quietly
