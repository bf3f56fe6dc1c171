"""Pages that must not mislead, or lose someone's work."""

import re

import pytest

from tests.evaluation.queries.test_loop import chosen, loop  # noqa: F401

# ruff: noqa: F811 (fixtures)

HTMX = {"format": "multipart", "headers": {"HX-Request": "true"}}


def send(loop, page, **form):
    return loop.client.post(loop.query.url(page), form, format="multipart")


@pytest.mark.parametrize("what", ["labels", "seeds", "candidates"])
def test_a_report_says_what_has_changed_since(chosen, what):
    assert "out of date" not in chosen.client.get(chosen.query.url("results")).text
    if what == "labels":
        mark = chosen.query.draws.get().marks.filter(verdict="no").first()
        chosen.post("samples/1/marks/", post=mark.post.external_id, verdict="yes")
    else:
        chosen.client.patch(chosen.url, {"seeds" if what == "seeds" else "added": ["levee"]})
    assert f"The {what} have changed" in chosen.client.get(chosen.query.url("results")).text
    assert chosen.get("selection/")["changed"] == [what]
    chosen.post("selection/")
    assert chosen.get("selection/")["is_current"]


def test_a_seed_takes_its_neighbours_with_it(loop):
    loop.post("expand/")
    kept = [row for row in loop.query.neighbours if row["seed"] == "flood"]
    assert 0 < len(kept) < len(loop.query.neighbours)
    send(loop, "detail", topic="the flood", seeds="flood, ark")
    assert loop.query.neighbours == kept
    page = loop.client.get(loop.query.url("candidates")).text
    assert "No neighbours are listed for “<bdi>ark" in page


def test_finding_neighbours_keeps_what_was_typed_and_struck_out(loop):
    loop.post("expand/")
    term = loop.query.neighbours[0]["term"]
    send(loop, "expand", neighbours=3, added="ark, dyke", shown=[term])
    loop.run_jobs()
    assert (loop.query.added, loop.query.pruned) == (["ark", "dyke"], [term])
    assert 'value="ark, &lt;!&gt;"' in send(loop, "expand", neighbours=3, added="ark, <!>").text


def test_two_people_get_different_posts_and_neither_overwrites_the_other(
    loop, researcher, client_of
):
    loop.post("samples/", size=3)
    first, second, url = loop.client, client_of(researcher), loop.query.url("mark", 1)
    marks = loop.query.draws.get().marks

    def shown(client):
        return re.search(r'name="mark" value="(\d+)"', client.get(loop.query.url("sample")).text)[1]

    mine = shown(first)
    assert shown(second) != mine == shown(first)
    assert "Undo" in first.post(url, {"mark": mine, "verdict": "yes"}, **HTMX).text
    page = second.post(url, {"mark": mine, "verdict": "no"}, **HTMX).text
    assert "that mark was kept" in page
    assert "Undo" not in page
    body = {"post": marks.get(pk=mine).post.external_id, "verdict": "no"}
    assert second.post(f"{loop.url}samples/1/marks/", body).status_code == 409
    second.post(url, {"mark": mine, "verdict": "skip"}, **HTMX)
    assert marks.get(pk=mine).verdict == "yes"
    second.post(f"{loop.url}samples/1/marks/", body | {"replaces": "yes"})
    assert marks.get(pk=mine).verdict == "no"


def test_an_earlier_mark_is_found_and_changed_alone(loop):
    loop.post("samples/", size=3)
    marks = loop.query.draws.get().marks.order_by("pk")
    for mark in marks:
        loop.post("samples/1/marks/", post=mark.post.external_id, verdict="yes")
    first = marks.first()
    page = loop.client.get(loop.query.url("marks", 1), {"q": first.post.text, "show": "yes"}).text
    assert f'id="mark-{first.pk}"' in page
    form = {"mark": first.pk, "verdict": "no", "replaces": "yes"}
    loop.client.post(loop.query.url("mark", 1), form, format="multipart")
    assert [mark.verdict for mark in marks.all()] == ["no", "yes", "yes"]


def test_weighted_figures_say_so(chosen):
    for step in ("results", "terms"):
        assert "The figures are weighted" in chosen.client.get(chosen.query.url(step)).text
    assert chosen.get("selection/")["is_weighted"]
