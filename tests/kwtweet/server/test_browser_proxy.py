"""`serve --public-url`, reached through a local TLS proxy."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, create_admin, join
from tests.support.proxy import Proxy


@pytest.fixture
def proxy(site, request):
    proxy = Proxy(keeps_host=request.param == "keeps the host")
    site.python(
        "from annotation.projects.catalogue import create_project\n"
        "from tests.support.rows import add_posts\n"
        "add_posts(create_project('p'), 5)"
    )
    proxy.upstream = site.start("--public-url", proxy.url).url.removeprefix("http://")
    yield proxy
    proxy.shutdown()
    proxy.server_close()


@pytest.mark.parametrize("proxy", ["keeps the host", "rewrites the host"], indirect=True)
def test_a_remote_volunteer_tags_while_the_admin_stays_on_loopback(site, proxy, new_page):
    assert site.setup_url.startswith(proxy.url)
    site.setup_url = site.setup_url.replace(proxy.url, site.url)
    admin = new_page()
    create_admin(admin, site)
    admin.goto(f"{site.url}/projects/p/people/")
    admin.get_by_role("button", name="Create invitation link").click()
    link = admin.get_by_label("Invitation link", exact=True).input_value()
    assert link.startswith(f"{proxy.url}/join/")

    volunteer = new_page(ignore_https_errors=True, **PHONE)
    join(volunteer, link)
    with volunteer.expect_response("**/changes/") as saved:
        volunteer.get_by_role("button", name="No keyword applies").tap()
    assert saved.value.ok
    expect(volunteer.get_by_text("All saved")).to_be_visible()
    assert {cookie["secure"] for cookie in volunteer.context.cookies()} == {True}
    assert {cookie["secure"] for cookie in admin.context.cookies()} == {False}


@pytest.mark.parametrize("proxy", ["keeps the host"], indirect=True)
def test_limits_are_per_client_and_other_hosts_are_refused(site, proxy):
    def client(address):
        transport = httpx.HTTPTransport(verify=False, local_address=address)
        return httpx.Client(base_url=f"https://127.0.0.1:{proxy.server_port}", transport=transport)

    with client("127.0.0.2") as guesser, client("127.0.0.3") as neighbour:
        for number in range(31):
            reply = guesser.get("/join/x/", headers={"X-Forwarded-For": f"127.0.1.{number}"})
        assert reply.status_code == 429
        assert neighbour.get("/join/x/").status_code == 404
        assert neighbour.get("/sign-in/", headers={"Host": "other.localhost"}).status_code == 400
