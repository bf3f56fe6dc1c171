import pytest
from playwright.sync_api import expect

from tests.annotation.corpus.networks import Networks
from tests.support.browser import PHONE, assert_usable, create_admin


@pytest.fixture
def server():
    server = Networks(30)
    yield server
    server.stop()


def test_posts_come_in_and_go_out(site, new_page, server, write):
    site.env |= server.env | {"no_proxy": "*"}
    server.items[1].state = "deleted"
    ids = write("ids.txt", "\n".join(item.id for item in server.items[:3]))
    site.run("posts", "import", ids, "--project", "p")
    page = new_page(**PHONE)
    create_admin(page, site.start())

    def open_tab(name):
        page.goto(f"{site.url}/projects/p/posts/")
        page.get_by_role("navigation", name="Posts").get_by_role("link", name=name).click()

    def press(name, then):
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.get_by_text(then)).to_be_visible()
        assert_usable(page)

    open_tab("Upload")
    table = "id;words\n1;Café opens\n1,02806E+18;Lost\n".encode("cp1252")
    page.get_by_label("File").set_input_files(write("may.csv", table))
    press("Preview", then="No text column")
    page.get_by_label("Text", exact=True).select_option("words")
    expect(page.get_by_role("listitem").get_by_text("Café opens")).to_be_visible()
    press("Import posts", then="Imported 1 post.")
    expect(page.get_by_text("has lost digits")).to_be_visible()

    open_tab("Hydrate")
    press("Hydrate", then="2 hydrated")
    expect(page.get_by_text(server.items[1].id)).to_be_visible()

    open_tab("Collect")
    page.get_by_label("Accounts, hashtags or queries").fill("@harbour")
    press("Collect", then="at most 1,009 paid reads")
    press("Agree and collect", then="29 found, 27 new")

    open_tab("Browse")
    page.get_by_role("searchbox").fill("café")
    press("Search", then="1 post found")
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_label("Export posts").get_by_role("button", name="CSV").click()
    assert "1,Café opens" in download.value.path().read_text("utf-8")
    page.get_by_role("link", name="Remove text").click()
    expect(page.get_by_role("heading", name="Remove 1 text?")).to_be_visible()
    assert_usable(page)
    press("Remove for good", then="Removed the text of 1 post.")

    open_tab("Imports")
    page.get_by_role("link", name="Take back").last.click()
    assert_usable(page)
    press("Take it back", then="Deleted 1 post. Kept 2 also in another import or collection.")
