from annotation.review.withholding import withheld_ids
from annotation.tagging.answers import save_answer
from annotation.tagging.assignment import resume
from tests.support.rows import accept_guidelines, add_posts

PAGE = "/projects/harbour/review/withholding/"


def test_tagging_runs_from_an_admins_answer_until_they_stop(project, admin, client_of):
    add_posts(project, 3)
    client = client_of(accept_guidelines(admin))
    resume(admin)
    assert withheld_ids(admin) == set()
    save_answer(admin, "1", ["ferry"])
    assert withheld_ids(admin) == {"2", "3"}
    assert PAGE in client.get("/projects/harbour/review/").text
    assert "2 at present" in client.get(PAGE).text

    assert client.post(PAGE, {"next": "/projects/"}, format="multipart").url == "/projects/"
    assert client.get(f"/api/v1{PAGE}").json() == {"is_tagging": False, "withheld": 0}
    assert (admin.leases.count(), admin.answers.count()) == (0, 1)

    save_answer(admin, "2", ["pier"])
    assert client.get(f"/api/v1{PAGE}").json() == {"is_tagging": True, "withheld": 1}
    assert client.delete(f"/api/v1{PAGE}").status_code == 204
    assert "You are not tagging" in client.get(PAGE).text
