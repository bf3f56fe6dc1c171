from datetime import timedelta

import pytest
from django.db.models import F

from annotation.campaign.attention import concerns
from annotation.campaign.progress import annotator_rows
from annotation.review import decisions
from annotation.tagging.answers import save_answer, skip_post
from annotation.tagging.models import Answer
from tests.support.rows import add_person, add_posts


@pytest.fixture
def people(project):
    add_posts(project, 2)
    return [add_person(project, f"person{number}") for number in range(3)]


def listed(project):
    return {each.kind: each.posts for each in concerns(project, annotator_rows(project))}


def test_a_post_needs_someone_new_as_soon_as_too_few_are_left_for_it(project, people):
    assert listed(project) == {}
    skip_post(people[0], "1")
    assert listed(project) == {"unfinishable": 1}
    newcomer = add_person(project, "newcomer")
    assert listed(project) == {}
    save_answer(newcomer, "2", ["ferry"])
    project.members.filter(pk=newcomer.pk).update(quota=1)
    assert listed(project) == {"unfinishable": 1}


def test_work_stalls_when_those_who_tag_have_done_all_they_can(project, admin, people, client_of):
    for person in people[:2]:
        save_answer(person, "1", ["ferry"])
    assert listed(project) == {}
    for person in people[:2]:
        save_answer(person, "2", ["ferry"])
    (concern,) = concerns(project, annotator_rows(project))
    assert (concern.kind, concern.posts, concern.people) == ("waiting", 2, people[2:])
    assert "Work has stalled on 2 posts" in client_of(admin).get("/projects/harbour/overview/").text


def test_work_stalls_after_a_day_without_answers_unless_paused(project, admin, people, client_of):
    save_answer(people[0], "1", ["ferry"])
    Answer.objects.update(created_at=F("created_at") - timedelta(days=2))
    project.members.update(joined_at=F("joined_at") - timedelta(days=2))
    assert "no answer for 2\xa0days" in client_of(admin).get("/projects/harbour/overview/").text
    project.is_paused = True
    assert listed(project) == {}


def test_a_flag_needs_attention_until_it_is_reviewed(project, admin, people):
    add_person(project, "spare")
    for post in "12":
        skip_post(people[0], post, "offensive")
    assert listed(project) == {"flagged": 2}
    first, second = project.posts.order_by("pk")
    decisions.withdraw(admin, first)
    decisions.finish(admin, second)
    assert listed(project) == {}
