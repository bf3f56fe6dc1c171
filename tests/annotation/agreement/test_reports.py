"""The report of a project: on its page, in the API and from the command."""

import csv
import io
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.agreement.reports import latest_report
from annotation.campaign.configuring import configure
from annotation.projects.members import delete_account
from annotation.review import decisions
from annotation.tagging.models import Answer
from kwtweet.errors import InputError
from kwtweet.jobs.latest import forget
from kwtweet.jobs.models import Job
from tests.support.rows import add_answers, add_posts

PAGE = "/projects/harbour/agreement/"
API = f"/api/v1{PAGE}"
POLL = {"HX-Request": "true", "HX-Trigger": "waiting"}


@pytest.fixture
def posts(project):
    posts = add_posts(project, 6)
    add_answers(posts[0], ["Ferry", "pier"], ["ferry"], ["#ferry", "=north"])
    add_answers(posts[1], ["ferry"], ["pier"])
    add_answers(posts[2], ["ferry"])
    return posts


@pytest.fixture
def report(command):
    return lambda *more: json.loads(command("agreement", "--project", "harbour", "--json", *more))


def test_the_mturk_answers_give_the_known_figures(db, research_data, command, report):
    answers = research_data / "mturk/annotations.jsonl"
    command("annotations", "import", answers, "--project", "harbour")
    found = report("--universe", "proposed")
    assert [(row["raters"], row["posts"]) for row in found["fleiss"]] == [(3, 2300)]
    assert found["fleiss"][0]["kappa"] == pytest.approx(-0.100, abs=0.005)
    for name, known in {"pairwise_f1": 0.495, "alpha_masi": 0.341}.items():
        low, high = found[name]["interval"]
        assert found[name]["value"] == pytest.approx(known, abs=0.005)
        assert low < known < high < low + 0.04


def test_the_command_splits_by_number_of_raters(posts, command, report, tmp_path):
    found = report()
    assert [(row["raters"], row["posts"]) for row in found["fleiss"]] == [(2, 1), (3, 1)]
    assert found["pairwise_f1"]["value"] == pytest.approx(6 / 12)
    printed = command("agreement", "--project", "harbour", "--table", tmp_path / "table.csv")
    assert "Pairwise F1 0.500 (95% interval" in " ".join(printed.split())
    assert found["signature"]["data"] in printed
    assert "1,3,ferry,3,0" in (tmp_path / "table.csv").read_text()


def test_review_leaves_agreement_alone_and_surplus_answers_stay_out(admin, posts, report):
    before = report()
    decisions.rule_on_keyword(admin, posts[0], "drop", "ferry", everywhere=True)
    posts[1].answers.create(member=admin, keywords=["x"], kind="surplus", guidelines_version=1)
    assert report() == before


def test_the_page_waits_for_its_job_and_links_disputed_posts(admin, posts, client_of, run_jobs):
    admin.project.members.filter(name="rater-3").update(is_model=True)
    configure(admin.project, counts_models=True)
    client = client_of(admin)
    assert "Working on it" in client.get(PAGE).text
    assert client.get(PAGE, headers=POLL).status_code == 204
    assert client.get(API).status_code == 202
    run_jobs()
    page = client.get(PAGE, headers=POLL).text
    assert 'id="waiting"' not in page
    assert "1 of these 5 answers are model-labelled" in page
    assert f"/review/{posts[1].pk}/" in page
    assert client.get(API).json()["result"]["pairs"][0]["annotators"] == ["rater-1", "rater-2"]
    assert "Unknown universe" in client.get(API, {"universe": "all"}).json()["detail"]


def test_names_are_for_admins_and_go_with_the_account(
    admin, researcher, annotator, posts, client_of, run_jobs
):
    posts[1].answers.create(member=annotator, keywords=["pier"], guidelines_version=1)
    client_of(admin).get(PAGE)
    run_jobs()
    assert annotator.name in client_of(admin).get(PAGE).text
    for url in (PAGE, API):
        assert annotator.name not in client_of(researcher).get(url).text
    delete_account(annotator.user)
    assert annotator.name not in client_of(admin).get(PAGE).text + str(list(Job.objects.values()))


def test_a_live_campaign_neither_piles_up_jobs_nor_polls_for_ever(
    admin, posts, client_of, run_jobs
):
    client = client_of(admin)
    client.get(PAGE)
    run_jobs()
    for compared, post in enumerate(posts[3:], 2):
        add_answers(post, ["ferry"], ["ferry"])
        settled = client.get(PAGE, headers=POLL).text
        assert "has changed since" in settled
        assert 'id="waiting"' not in settled
        for _ in range(3):
            Answer.objects.update(edited_at=timezone.now())
            reply = client.get(API).json()
        assert (reply["result"]["posts"], reply["is_current"]) == (compared, False)
        assert Job.objects.count() == 2
        run_jobs()


def test_the_dashboard_rests_between_reports(project, posts, run_jobs):
    assert latest_report(project) is None
    run_jobs()
    add_answers(posts[3], ["ferry"], ["ferry"])
    assert latest_report(project)["posts"] == 2
    assert Job.objects.count() == 1
    Job.objects.update(finished_at=timezone.now() - timedelta(minutes=1))
    assert latest_report(project)["posts"] == 2
    run_jobs()
    assert latest_report(project)["posts"] == 3


def test_a_failed_report_is_shown_and_not_queued_again(admin, posts, client_of):
    client = client_of(admin)
    client.get(PAGE)
    Job.objects.update(status="failed", error="Out of memory")
    assert "Out of memory" in client.get(PAGE).text
    assert Job.objects.get().status == "failed"


def test_the_table_downloads_until_a_text_is_removed(researcher, posts, client_of, run_jobs):
    client = client_of(researcher)
    client.get(f"{PAGE}table/")
    run_jobs()
    assert ">Download</a>" in client.get(f"{PAGE}table/").text
    (link,) = client.get(f"{API}table/").json()["files"]
    rows = list(csv.reader(io.StringIO(client.get(link).content.decode("utf-8-sig"))))
    assert rows[0] == ["id", "raters", "case", "keyword", "not_keyword"]
    assert ["1", "3", "'=north", "1", "2"] in rows
    assert {row[0] for row in rows[1:]} == {"1", "2"}
    forget(researcher.project)
    assert client.get(link).status_code == 404


def test_an_empty_project_says_what_is_missing(admin, client_of, run_jobs, command):
    client_of(admin).get(PAGE)
    run_jobs()
    assert "No post has two answers yet" in client_of(admin).get(PAGE).text
    assert "Undefined. No post has two" in command("agreement", "--project", "harbour")


def test_yes_and_no_are_not_measured_as_keywords(project, report):
    project.question = "Relevant?"
    project.save()
    add_answers(add_posts(project, 1)[0], ["yes"], ["no"])
    with pytest.raises(InputError, match="yes-or-no"):
        report()
