import io
import zipfile

import pytest

from tests.support.rows import add_answers, add_posts


@pytest.fixture
def posts(project):
    """Two posts that the default rule includes, and one for each common reason to leave one out."""
    posts = add_posts(project, 6)
    add_answers(posts[0], ["pier", "Ferry"], ["ferry", "north pier"], ["#ferry", "Pier"])
    add_answers(posts[1], ["fery"], ["leaves"])
    add_answers(posts[2], ["ferry"], [], [])
    add_answers(posts[3], [], [])
    add_answers(posts[4], ["ferry"])
    return posts


@pytest.fixture
def unzip():
    """An archive's files as text, by their path inside its top folder."""

    def files(content):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {n.partition("/")[2]: archive.read(n).decode() for n in archive.namelist()}

    return files
