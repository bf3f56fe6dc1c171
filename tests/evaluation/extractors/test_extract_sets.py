import json

import pytest

from kwtweet.errors import InputError

POSTS = """text,author,created_at
The #ferry is late,ana,2024-01-01
No #ferry in this #storm,Ana,2024-01-09
A #storm is coming,bo,2024-01-10
"""


def test_extract_gives_the_keywords_of_each_set(command, tmp_path):
    (path := tmp_path / "posts.csv").write_text(POSTS)

    def sets(by):
        lines = command("extract", path, "--method", "hashtags", "--sets", by).splitlines()
        return [(row[by], row["posts"], row["keywords"][0]) for row in map(json.loads, lines)]

    assert sets("author")[0] == ("ana", 2, {"keyword": "#ferry", "score": 2})
    assert sets("week")[0] == ("2024-01-08", 2, {"keyword": "#storm", "score": 1.5})

    path.write_text("text\nThe ferry is late\n")
    with pytest.raises(InputError, match="No post has an author"):
        sets("author")
