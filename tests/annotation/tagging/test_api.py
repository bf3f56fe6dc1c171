import json

import pytest
from rest_framework.test import APIClient

from annotation.accounts.tokens import issue_token
from annotation.tagging import guidelines
from annotation.tagging.models import Answer, Skip
from tests.support.rows import accept_guidelines, add_answers, add_posts

API = "/api/v1/projects/harbour/"


@pytest.fixture
def call(project, annotator):
    add_posts(project, ["Texas shooting", "Second post", ""])
    client = APIClient(headers={"Authorization": f"Bearer {issue_token(annotator.user)}"})
    return lambda name, **body: client.post(f"{API}{name}/", body)


def test_an_answer_is_stored_as_typed_and_the_next_post_comes_back(call):
    assert call("next").json()["next"][0] == {"id": "1", "text": "Texas shooting"}
    reply = call("annotations", post="1", keywords=["Texas shooting", "#TEXAS", "texas"])
    assert reply.json()["next"] == [{"id": "2", "text": "Second post"}]
    assert Answer.objects.get().keywords == ["Texas shooting", "#TEXAS"]
    assert call("annotations", post="2", keywords=[]).json()["waiting"] == 0


def test_sending_twice_stores_once(call):
    replies = [call("annotations", post="1", keywords=["Texas"]).json() for _ in range(2)]
    assert replies[0] == replies[1]
    answer = Answer.objects.get()
    assert (answer.post.answer_count, answer.history.count()) == (1, 0)


def test_a_correction_adds_history_and_an_older_revision_changes_nothing(call):
    for revision, keyword in [(1, "first"), (3, "third"), (2, "second"), (3, "third")]:
        assert (
            call("annotations", post="1", keywords=[keyword], revision=revision).status_code == 200
        )
    answer = Answer.objects.get()
    assert answer.keywords == ["third"]
    assert [earlier.keywords for earlier in answer.history.all()] == [["first"]]
    call("annotations", post="1", keywords=["fourth"])
    assert Answer.objects.get().keywords == ["fourth"]


def test_another_persons_queued_answer_is_refused(call):
    reply = call("annotations", post="1", keywords=["a"], annotator="other@example.org")
    assert reply.status_code == 409
    assert not Answer.objects.exists()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"keywords": list("abcdef")}, "at most 5 keywords, and this one has 6: keyword 6, 'f'"),
        ({"keywords": ["a", "?!"]}, "Keyword 2, '?!', is empty or only punctuation"),
        ({"keywords": ["a" * 301]}, "Keyword 1 is over 300 characters"),
        ({"keywords": ["a\0"]}, "Null characters"),
        ({"keywords": "Texas"}, "Expected a list"),
        ({"post": "99"}, "has no post '99'"),
        ({"post": "3"}, "Post '3' has no text"),
    ],
)
def test_a_bad_answer_is_explained_and_leaves_the_stored_one(call, body, cause):
    call("annotations", post="1", keywords=["Texas"])
    reply = call("annotations", **{"post": "1", "keywords": ["x"]} | body)
    assert reply.status_code == 400
    assert cause in reply.text
    assert Answer.objects.get().keywords == ["Texas"]


def test_a_question_takes_only_yes_or_no(call, project):
    project.question = "Is it about the storm?"
    project.save()
    assert call("annotations", post="1", keywords=["Texas"]).status_code == 400
    assert call("annotations", post="1", keywords=["yes"]).status_code == 200


def test_a_flag_survives_a_repeated_skip(call):
    for reason in ("skipped", "offensive", "skipped"):
        assert call("skips", post="1", reason=reason).json()["next"][0]["id"] == "2"
    assert Skip.objects.get().reason == "offensive"


def test_an_answer_records_the_guidelines_it_was_given_under(call, project):
    guidelines.revise(project, "Second thoughts", "", "")
    assert call("annotations", post="1", keywords=["a"], guidelines=1).json()["guidelines"] == 2
    call("annotations", post="2", keywords=["b"])
    guidelines.count_from(project, 2)
    assert [answer.keywords for answer in Answer.objects.counted(project)] == [["b"]]


def test_a_browser_is_given_no_post_before_consent(project, annotator, client_of):
    add_posts(project, 1)
    assert client_of(annotator).post(f"{API}next/", {}).status_code == 403
    assert client_of(accept_guidelines(annotator)).post(f"{API}next/", {}).status_code == 200


def test_a_bad_token_is_refused(project):
    reply = APIClient(headers={"Authorization": "Bearer kwt_nope"}).post(f"{API}next/", {})
    assert reply.status_code == 401


def test_the_download_holds_only_ones_own_answers(call, project, annotator, client_of):
    add_answers(project.posts.get(external_id="1"), ["theirs"])
    call("annotations", post="1", keywords=["mine"], seconds=7)
    (line,) = client_of(annotator).get("/account/answers.jsonl").text.splitlines()
    assert json.loads(line).items() >= {"id": "1", "keywords": ["mine"], "seconds": 7}.items()
    assert json.loads(line)["text"] == "Texas shooting"
