"""The README's pictures, made from the demo."""

import tempfile

from playwright.sync_api import expect, sync_playwright

from tests.support.browser import QUIET, accept_guidelines, chromium_path, create_admin
from tests.support.data import ROOT
from tests.support.site import Site


def main(site: Site) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)
        page = browser.new_page(viewport={"width": 1180, "height": 800})
        create_admin(page, site)

        def save(name: str, height: int = 800) -> None:
            clip = {"x": 0, "y": 0, "width": 1180, "height": height}
            page.screenshot(path=ROOT / f"docs/images/{name}.png", clip=clip)

        page.goto(f"{site.url}/projects/demo/runs/1/")
        expect(page.get_by_text("Download all")).to_be_visible(timeout=300_000)
        save("study")
        page.goto(f"{site.url}/projects/demo/agreement/")
        save("agreement")

        page.goto(f"{site.url}/projects/demo/tag/")
        accept_guidelines(page)
        page.get_by_role("link", name="Skip practice").click()
        words = page.locator("#post")
        words.get_by_text("bug", exact=True).click()
        words.get_by_text("iPad", exact=True).click()
        words.get_by_text("app", exact=True).click(modifiers=["Shift"])
        page.get_by_label("Type a keyword").press_sequentially("cra")
        save("tagging", 590)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        demo = Site(folder).start("--demo")
        try:
            main(demo)
        finally:
            demo.stop()
