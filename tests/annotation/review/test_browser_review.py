"""Review with no mouse."""

from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_usable, create_admin

FILL = """
from annotation.projects.catalogue import create_project
from tests.support.rows import add_answers, add_posts
first, second = add_posts(create_project("p"), ["The ferry leaves the north pier", "A lighthouse"])
add_answers(first, ["ferry", "leaves", "north"], ["pier"])
add_answers(second, ["ligthhouse"], ["ligthhouse"])
"""


def test_from_the_queue_to_the_vocabulary_by_keyboard(site, new_page):
    site.python(FILL)
    page = new_page()
    create_admin(page, site.start())
    page.goto(f"{site.url}/projects/p/review/")

    def press(*keys):
        """The last one loads a page."""
        for key in keys[:-1]:
            page.keyboard.press(key)
        with page.expect_navigation():
            page.keyboard.press(keys[-1])

    def keywords():
        return [
            " ".join(row.split())
            for row in page.locator("[data-item] > div:first-child").all_inner_texts()
        ]

    press("/", *"north", "Enter")
    press("j", "Enter")
    press("j", "a")
    press("j", "d")
    press("e", *"north pier", "Enter")  # its letters are typed, and work no shortcut
    assert keywords() == [
        "ferry 1 of 2 Accepted",
        "north pier 1 of 2",
        "pier 1 of 2",
        "leaves 1 of 2 Dropped",
    ]
    press("u")
    assert keywords()[1] == "north 1 of 2"
    press("n")
    expect(page.get_by_text("A lighthouse")).to_be_visible()

    page.goto(f"{site.url}/projects/p/review/vocabulary/")
    expect(page.get_by_text("1 proposed correction")).to_be_visible()
    page.set_viewport_size(PHONE["viewport"])
    assert_usable(page)
    press("j", "x", "Shift+A")
    expect(page.get_by_text("Corrections made: 1.")).to_be_visible()
