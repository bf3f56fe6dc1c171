import re
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.site import PASSWORD

FILL = f"""
from annotation.accounts.models import User
user = User.objects.create_user("admin@example.org")
user.is_site_admin = True
user.set_password({PASSWORD!r})
user.save()
"""


def test_a_form_sent_twice_acts_once_and_both_get_its_reply(site):
    site.python(FILL)
    site.start()
    with httpx.Client(base_url=site.url, trust_env=False, timeout=60) as browser:

        def send_at_once(page, times, **fields):
            token = re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.get(page).text)[1]
            request = browser.build_request(
                "POST", page, data=fields | {"csrfmiddlewaretoken": token}
            )
            with ThreadPoolExecutor(times) as pool:
                return list(pool.map(browser.send, [request] * times))

        replies = send_at_once("/sign-in/", 2, username="admin@example.org", password=PASSWORD)
        sessions = {reply.cookies["kwtweet_session"] for reply in replies}
        assert len(sessions) == 1
        assert all("HttpOnly" in str(reply.headers.get_list("set-cookie")) for reply in replies)

        project = {"name": "Storm", "language": "en", "answers_per_post": 3, "max_keywords": 5}
        replies = send_at_once("/new-project/", 3, **project)
        assert {reply.headers["location"] for reply in replies} == {"/projects/storm/"}

        # From a page that was drawn anew, it is meant; and a refusal is not remembered.
        for reply in send_at_once("/new-project/", 2, **project):
            assert "There is already a project" in reply.text
