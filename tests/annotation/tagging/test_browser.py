"""The tagging screen in Chromium, against a really started server."""

import json
import signal
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from kwtweet.text.normalise import normalise
from tests.kwtweet.text.test_normalise import FORMS
from tests.support.browser import (
    PHONE,
    accept_guidelines,
    assert_usable,
    join,
    sign_in,
    submit_account,
)
from tests.support.site import Site

TEXAS = "What we know about the victims of the Texas shooting https://example.org/a"
PLAIN = [TEXAS, *(f"Ferry number{n} leaves the north pier" for n in range(9))]
ARABIC = "@AlderSkies تحذير من عاصفة قوية الليلة في Port Alder"
PROJECTS = {
    **dict.fromkeys(["mouse", "keys", "touch", "ime", "offline", "restart", "shared"], PLAIN),
    **dict.fromkeys(["revised", "refused", "practice", "question", "upgraded"], PLAIN),
    "short": PLAIN[:3],
    "scripts": [ARABIC, "👩‍🚀 cafe\u0301 <b>Kenya’s</b> COVID-19 हिंदी", "新しい気象衛星の打ち上げ"],
}
SETUP = f"""
import json
from annotation.projects.catalogue import create_project
from annotation.projects.invitations import invite
from tests.support.rows import add_posts
links = {{}}
for name, texts in {PROJECTS!r}.items():
    project = create_project(name, question="Is it about Texas?" if name == "question" else "")
    add_posts(project, texts)
    links[name] = invite(project.members.create(name="admin"), "annotator", 1, 5).get_absolute_url()
    if name == "practice":
        project.practice_posts.create(text="Storm at sea", keywords=["storm", "sea"])
print(json.dumps(links))
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory, browser):
    site = Site(tmp_path_factory.mktemp("tagging"))
    site.links = json.loads(site.python(SETUP))
    yield site.start()
    site.stop()


class Screen:
    def __init__(self, site, page, project):
        self.site, self.page, self.project = site, page, project
        self.post, self.field = page.locator("#post"), page.get_by_label("Type a keyword")

    def join(self, name="ana", goal=None):
        self.email = f"{name}.{self.project}@example.org"
        join(self.page, self.site.url + self.site.links[self.project], self.email, goal)
        return self

    def word(self, text):
        return self.post.get_by_text(text, exact=True).first

    def centre(self, text):
        box = self.word(text).bounding_box()
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def answer(self, word):
        self.word(word).click()
        self.button("Save").click()

    def expect_keywords(self, *keywords):
        expect(self.page.locator("#keywords li")).to_have_text(list(keywords))

    def expect_text(self, text):
        expect(self.page.get_by_text(text)).to_be_visible()

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.site.home / "kwtweet.sqlite3")) as database, database:
            return database.execute(query, values).fetchall()

    def stored(self, column="keywords", table="tagging_answer"):
        self.expect_text("All saved")
        query = f"SELECT {column} FROM {table} t JOIN projects_member m ON m.id = t.member_id"
        rows = self.sql(f"{query} WHERE m.name = ? ORDER BY t.id", self.email)
        return [json.loads(value) if column == "keywords" else value for (value,) in rows]


@pytest.fixture
def screen(served, new_page):
    return lambda project, **device: Screen(served, new_page(**device), project)


def test_mouse(screen):
    ui = screen("mouse").join()
    ui.word("Texas").click()
    ui.word("shooting").click(modifiers=["Shift"])
    ui.word("Texas").click()
    ui.page.mouse.move(**ui.centre("shooting"))
    ui.page.mouse.down()
    ui.page.mouse.move(**ui.centre("victims"), steps=3)
    ui.page.mouse.up()
    keywords = ["Texas shooting", "Texas", "victims of the Texas shooting"]
    ui.expect_keywords(*keywords)
    assert "".join(ui.post.locator(".keyword").all_text_contents()) == keywords[2]

    ui.word("Texas").click()
    ui.expect_text("You already have that keyword")
    for word in ("What", "know", "about"):
        ui.word(word).click()
    ui.expect_text("5 keywords is the most")
    assert_usable(ui.page)
    for word in ("What", "know"):
        ui.button(f"Remove {word}").click()
    ui.button("Save").click()
    ui.button("No keyword applies").dblclick()
    assert ui.stored() == [keywords, []]


def test_keyboard_alone(screen):
    ui = screen("keys").join()
    keys = ui.page.keyboard

    def press(*names):
        for name in names:
            keys.press(name)

    expect(ui.field).to_be_focused()
    press("?")
    ui.expect_text("How to tag")
    assert_usable(ui.page)
    press("Escape", *"vic", "Tab", "Enter", *"tex", "ArrowDown", "ArrowDown", "Enter")
    press(*"crime", "Enter")
    ui.expect_text("not in the post")
    press(*"oops", "Enter", "Backspace", "Escape", "ArrowRight", "Shift+ArrowRight", "Space")
    ui.expect_keywords("victims", "Texas shooting", "crime", "we know")
    press("Enter", "n", "s", "f", "u")
    expect(ui.post).to_contain_text("number3")

    press("b", "b", "b", "ArrowRight", "Space", "Enter")
    assert ui.stored() == [["victims", "Texas shooting", "crime", "we know"], ["number0"]]
    assert ui.stored("reason", "tagging_skip") == ["skipped", "unreadable"]


def test_touch_takes_four_taps_for_three_keywords(screen):
    ui = screen("touch", **PHONE).join()
    for target in (ui.word("victims"), ui.word("Texas"), ui.word("shooting"), ui.button("Save")):
        expect(target).to_be_in_viewport()
        target.tap()
    expect(ui.field).not_to_be_focused()

    start, end = ui.centre("Ferry"), ui.centre("leaves")
    finger = ui.page.context.new_cdp_session(ui.page)
    halfway = start | {"x": (start["x"] + end["x"]) / 2}
    for step, points in [("Start", [start]), ("Move", [halfway]), ("Move", [end]), ("End", [])]:
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{step}", "touchPoints": points})
    ui.expect_keywords("Ferry number0 leaves")
    assert_usable(ui.page)
    ui.button("Save").tap()
    assert ui.stored() == [["victims", "Texas", "shooting"], ["Ferry number0 leaves"]]


def test_composing_never_submits_and_nothing_rewrites_a_keyword(screen):
    ui = screen("ime").join()
    ui.word("Texas").click()
    ime = ui.page.context.new_cdp_session(ui.page)
    ime.send("Input.imeSetComposition", {"text": "とう", "selectionStart": 2, "selectionEnd": 2})
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    ime.send("Input.insertText", {"text": "東京"})
    ui.expect_keywords("Texas")
    for name, value in {"autocorrect": "off", "autocapitalize": "off"}.items():
        expect(ui.field).to_have_attribute(name, value)
    ui.button("Save").click()
    assert ui.stored() == [["Texas", "東京"]]


def test_right_to_left_emoji_marks_and_unspaced_scripts(screen):
    ui = screen("scripts").join()
    expect(ui.post).to_have_attribute("dir", "rtl")
    assert ui.centre("عاصفة")["x"] > ui.centre("قوية")["x"]
    assert ui.centre("Port")["x"] < ui.centre("Alder")["x"]
    ui.word("عاصفة").click()
    ui.word("قوية").click(modifiers=["Shift"])
    for key in ("Escape", "Home", "ArrowLeft", "Space", "Enter"):
        ui.page.keyboard.press(key)

    whole = ["👩‍🚀", "cafe\u0301", "Kenya", "COVID-19", "हिंदी"]
    for word in whole:
        ui.word(word).click()
    assert ui.post.locator(".keyword").all_text_contents() == whole
    expect(ui.post).to_contain_text("<b>Kenya’s</b>")
    ui.button("Save").click()

    ui.word("気象").click()
    ui.word("衛星").click(modifiers=["Shift"])
    ui.button("Save").click()
    assert ui.stored() == [["عاصفة قوية", "تحذير"], whole, ["気象衛星"]]

    in_browser = (
        "async typed => typed.map((await import('/static/tagging/normalise.js')).normalise)"
    )
    assert ui.page.evaluate(in_browser, list(FORMS)) == list(map(normalise, FORMS))


def test_answers_given_offline_survive_a_reload_and_are_sent_once(screen):
    ui = screen("offline").join()
    ui.page.on("dialog", lambda dialog: dialog.accept())
    expect(ui.post).to_contain_text("Texas")
    ui.page.context.set_offline(True)
    for word in ("Texas", "number0", "number1"):
        ui.answer(word)
    ui.word("pier").click()
    ui.expect_text("3 waiting to be sent")

    # The page loads again, and the server stores an answer, but its replies are lost.
    ui.page.route("**/api/**", lambda route: (route.fetch(), route.abort()))
    ui.page.context.set_offline(False)
    ui.page.reload()
    ui.expect_text("3 waiting to be sent")
    ui.page.unroute_all(behavior="ignoreErrors")
    assert ui.stored() == [["Texas"], ["number0"], ["number1"]]
    expect(ui.page.locator("#answered")).to_have_text("3")
    ui.expect_keywords("pier")


def test_what_an_earlier_version_left_waiting_is_sent(screen):
    ui = screen("upgraded").join()
    prefix = f'["/api/v1/projects/upgraded/","{ui.email}"]'
    body = {"keywords": ["Texas"], "revision": 1798000000000, "seconds": 4, "guidelines": 1}
    left = {"draft 3 ": ["pier"]}
    for post, call, sent in [("1", "annotations", body), ("2", "skips", {"reason": "offensive"})]:
        name = f"letter {call} {post}"
        shown = {"id": post, "text": PLAIN[int(post) - 1], "keywords": sent.get("keywords")}
        left[name] = {"name": name, "call": call, "post": shown, "at": int(post)}
        left[name]["body"] = {"post": post, **sent}
    ui.page.goto(f"{ui.site.url}/healthz")
    for name, value in left.items():
        ui.page.evaluate(
            "item => localStorage.setItem(...item)", [prefix + name, json.dumps(value)]
        )
    ui.page.goto(f"{ui.site.url}/projects/upgraded/tag/")
    ui.expect_keywords("pier")
    assert ui.stored() == [["Texas"]]
    assert ui.stored("reason", "tagging_skip") == ["offensive"]


def test_an_answer_waits_through_a_server_crash(screen, served):
    ui = screen("restart").join()
    expect(ui.post).to_contain_text("Texas")
    served.stop(signal.SIGKILL)
    try:
        ui.answer("Texas")
        ui.expect_text("1 waiting to be sent")
    finally:
        served.start()
    assert ui.stored() == [["Texas"]]


def test_an_expired_login_on_a_shared_computer(screen, served):
    ana = screen("shared").join()
    ana.page.on("dialog", lambda dialog: dialog.accept())
    expect(ana.post).to_contain_text("Texas")
    ana.page.context.clear_cookies()
    ana.answer("Texas")
    ana.expect_text("sign in again")

    ben = Screen(served, ana.page.context.new_page(), "shared").join("ben")
    ben.answer("victims")
    with ana.page.expect_response(lambda response: response.status == 409):
        ana.page.evaluate("dispatchEvent(new Event('online'))")
    assert ben.stored() == [["victims"]]

    ana.page.get_by_role("link", name="sign in again").click()
    submit_account(ana.page, ana.email, "Sign in")
    assert ana.stored() == [["Texas"]]


def test_a_refused_answer_is_shown_and_can_be_corrected(screen):
    ui = screen("refused").join()
    ui.word("victims").click()
    ui.sql("UPDATE projects_project SET max_keywords = 1 WHERE slug = 'refused'")
    ui.answer("Texas")
    ui.expect_text("at most 1 keywords")
    ui.answer("number0")
    ui.expect_text("1 not saved")
    ui.button("Correct it").click()
    ui.button("Remove victims").click()
    ui.button("Save").click()
    assert ui.stored() == [["number0"], ["Texas"]]


def test_thanks_at_the_goal_and_at_the_end_and_a_later_correction(screen, served, new_page):
    ui = screen("short").join(goal=2)
    ui.answer("Texas")
    ui.answer("number0")
    ui.expect_text("You reached your goal")
    ui.button("Keep going").click()
    ui.answer("number1")
    ui.expect_text("That was everything")

    ui = Screen(served, new_page(), "short")
    ui.email = "ana.short@example.org"
    sign_in(ui.page, served, ui.email)
    ui.page.get_by_role("link", name="My answers").click()
    ui.page.get_by_role("link", name="Correct").last.click()
    ui.answer("victims")
    assert ui.stored() == [["Texas", "victims"], ["number0"], ["number1"]]


def test_an_open_page_leads_to_changed_guidelines_once_its_answers_are_sent(screen):
    ui = screen("revised").join()
    ui.word("Texas").click()
    ui.sql("UPDATE projects_project SET guidelines_version = 2 WHERE slug = 'revised'")
    ui.button("Save").click()
    ui.expect_text("The guidelines have changed")
    accept_guidelines(ui.page)
    assert ui.stored("guidelines_version") == [1]


def test_practice_gives_feedback_and_stores_nothing(screen):
    ui = screen("practice").join()
    ui.word("Storm").click()
    ui.button("Check").click()
    ui.expect_text("You found 1 of the 2 suggested keywords")
    assert_usable(ui.page)
    ui.button("Continue").click()
    expect(ui.post).to_contain_text("Texas")
    assert ui.stored() == []


def test_a_question_takes_one_key_a_post(screen):
    ui = screen("question").join()
    expect(ui.post).to_contain_text("Texas")
    for key in "ynn":
        ui.page.keyboard.press(key)
    assert ui.stored() == [["yes"], ["no"], ["no"]]
