from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_usable, create_admin


def test_back_returns_to_the_post_and_two_accounts_stand_side_by_side(site, new_page):
    rows = [f"{n},{'ana' if n else 'bo'},Join today's discussion of ferry {n}" for n in range(4)]
    (site.folder / "posts.csv").write_text("\n".join(["id,author,text", *rows]))
    site.run("posts", "import", "posts.csv", "--project", "pier")
    page = new_page(**PHONE)
    create_admin(page, site.start())
    page.goto(f"{site.url}/projects/pier/explorer/?q=@ana&method=yake")
    page.get_by_label("Older post").click()
    page.get_by_role("link", name="today discussion").click()
    expect(page.locator(".post-text")).to_have_count(3)
    page.go_back()
    expect(page.get_by_text("ferry 2")).to_be_visible()

    page.get_by_label("Side by side with").fill("@bo")
    page.get_by_role("button", name="Explore").click()
    expect(page.locator(".summed li", has_text="today discussion")).to_contain_text(["Both"] * 2)
    assert_usable(page)
