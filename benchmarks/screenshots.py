"""The pictures of the tutorial and the README, made from the demo."""

import io
import tempfile

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from tests.support.browser import QUIET, accept_guidelines, chromium_path, create_admin
from tests.support.data import ROOT
from tests.support.site import Site

WIDTH = 1100
METHODS = ("yake", "tweet", "learned", "rake")


def save(page: Page, name: str, height: int) -> None:
    shot = page.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": height})
    picture = Image.open(io.BytesIO(shot)).quantize(64, Image.Quantize.FASTOCTREE)
    picture.save(ROOT / f"docs/images/{name}.png", optimize=True)


def main(site: Site, page: Page) -> None:
    project = f"{site.url}/projects/demo"
    create_admin(page, site)

    site.run("posts", "export", "--project", "demo", "--output", "posts.csv")
    page.goto(f"{project}/posts/import/")
    page.get_by_label("File", exact=True).set_input_files(site.folder / "posts.csv")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("button", name="Import posts")).to_be_visible()
    save(page, "import", 700)

    page.goto(f"{project}/agreement/")
    expect(page.locator(".signature")).to_be_visible()
    save(page, "agreement", 700)

    page.goto(f"{project}/runs/")
    page.get_by_role("link", name="New run").first.click()
    for box in page.locator("input[name=methods]").all():
        box.set_checked(box.input_value() in METHODS)
    page.get_by_role("button", name="Start run").click()
    expect(page.get_by_text("Download all")).to_be_visible()
    save(page, "results", 700)

    page.goto(f"{project}/tag/")
    accept_guidelines(page)
    page.get_by_role("link", name="Skip practice").click()
    words = page.locator("#post")
    words.get_by_text("bug", exact=True).click()
    words.get_by_text("iPad", exact=True).click()
    words.get_by_text("app", exact=True).click(modifiers=["Shift"])
    page.get_by_label("Type a keyword").press_sequentially("cra")
    save(page, "tagging", 625)


if __name__ == "__main__":
    expect.set_options(timeout=90_000)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)
        demo = Site(folder)
        demo.load_demo()
        try:
            main(demo.start(), browser.new_page(viewport={"width": WIDTH, "height": 800}))
        finally:
            demo.stop()
