"""What must hold on every page that an admin can reach by links."""

import re
from collections import Counter

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.site.conftest import ROWS
from tests.support.crawl import crawl

MARKUP = "<x-mark a=\"'>"


def test_users_text_stays_text_and_no_query_is_repeated_for_each_row(
    busy_project, client_of, run_jobs
):
    client = client_of(busy_project(MARKUP))

    def visit(url):
        client.get(url, follow=True)
        run_jobs()  # whatever the page asked for
        with CaptureQueriesContext(connection) as queries:
            reply = client.get(url, follow=True)
        assert reply.status_code == 200, url
        shapes = Counter(re.sub(r"\d+|'[^']*'", "?", query["sql"]) for query in queries)
        assert all(count < ROWS for count in shapes.values()), (url, shapes.most_common(1))
        if not reply["Content-Type"].startswith(("text/html", "image/svg")):
            return ""
        assert "<x-mark" not in reply.text, url
        if reply["Content-Type"].startswith("text/html") and "Content-Disposition" not in reply:
            assert not re.search(r"<style|<script>|<\w[^>]* (style|on\w+)=\"", reply.text), url
        return reply.text

    visited = crawl(visit, "/")
    assert {"review:post", "runs:result", "learning:model", "queries:results"} <= visited
