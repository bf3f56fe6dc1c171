"""The tagging screen as a person uses it, and the database behind it."""

import json
import re
import socket
import socketserver
import sqlite3
import threading
from contextlib import closing, suppress

from playwright.sync_api import expect

TEXAS = "What we know about the victims of the Texas shooting https://example.org/a"
PLAIN = [TEXAS, *(f"Ferry number{n} leaves the north pier" for n in range(9))]


class Project:
    """One of the served site's empty projects, filled straight through its database."""

    def __init__(self, site, texts=PLAIN, **settings):
        self.site = site
        self.slug, self.link = site.links.popitem()
        ((self.pk,),) = self.sql("SELECT id FROM projects_project WHERE slug = ?", self.slug)
        self.change(**settings)
        self.sql(
            "DELETE FROM corpus_post WHERE project_id = ? AND external_id + 0 > ?",
            self.pk,
            len(texts),
        )
        for number, text in enumerate(texts, 1):
            update = "UPDATE corpus_post SET text = ? WHERE project_id = ? AND external_id = ?"
            self.sql(update, text, self.pk, str(number))

    def sql(self, query, *values):
        path = self.site.home / "kwtweet.sqlite3"
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.execute("PRAGMA synchronous=OFF")
            return database.execute(query, values).fetchall()

    def change(self, table="projects_project", **values):
        key = "id" if table == "projects_project" else "project_id"
        for column, value in values.items():
            self.sql(f"UPDATE {table} SET {column} = ? WHERE {key} = ?", value, self.pk)

    def rows(self, columns, table="tagging_answer"):
        joined = f"{table} t JOIN corpus_post p ON p.id = t.post_id"
        query = f"SELECT {columns} FROM {joined} WHERE p.project_id = ? ORDER BY t.id"
        return self.sql(query, self.pk)


class Network(socketserver.ThreadingTCPServer):
    """What lies between one device and the site. It can be cut, or lose one reply."""

    daemon_threads = True
    block_on_close = False
    is_up = True
    loses_reply = False

    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), None)
        self.upstream = ("127.0.0.1", int(site.url.rpartition(":")[2]))
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def finish_request(self, client, address):
        with suppress(OSError), socket.create_connection(self.upstream) as server:
            threading.Thread(target=self.relay_replies, args=[server, client], daemon=True).start()
            while (data := client.recv(65536)) and self.is_up:
                server.sendall(data)
            server.shutdown(socket.SHUT_RDWR)

    def relay_replies(self, server, client):
        with suppress(OSError):
            while (data := server.recv(65536)) and not self.loses_reply:
                client.sendall(data)
            self.loses_reply &= not data
            client.shutdown(socket.SHUT_RDWR)


class Screen:
    def __init__(self, project, page, network):
        self.project, self.page, self.network = project, page, network
        self.post, self.field = page.locator("#post"), page.locator("#keyword")

    def join(self, goal=50):
        """Without drawing the two pages on the way, which other tests go through."""
        url, form = self.network.url + self.project.link, {"consent": "on", "version": 1}
        page = self.page.request.get(url)
        for _ in range(2):
            token = re.search(r'csrfmiddlewaretoken" value="(\w+)', page.text())[1]
            sent = form | {"goal": goal, "csrfmiddlewaretoken": token}
            page = self.page.request.post(page.url, form=sent)
        self.page.goto(page.url)
        expect(self.post).to_be_visible()
        return self

    def goto(self, path):
        self.page.goto(self.network.url + path.replace("~", f"/projects/{self.project.slug}"))

    def personal_link(self):
        account = self.page.context.new_page()
        account.goto(f"{self.network.url}/account/")
        link = account.get_by_label("Your personal link", exact=True).input_value()
        account.close()
        return link.removeprefix(self.network.url)

    def come_back(self, link):
        self.goto(link)
        self.button("Continue as volunteer-").click()
        expect(self.post).to_be_visible()
        return self

    def go_offline(self):
        """Once the browser has its copy of the screen."""
        kept = "navigator.serviceWorker.ready.then(() => caches.match(location.pathname))"
        while not self.page.evaluate(f"{kept}.then(Boolean)"):
            self.page.wait_for_timeout(50)
        self.network.is_up = False

    def go_online(self):
        self.network.is_up = True
        self.page.evaluate("dispatchEvent(new Event('online'))")

    def word(self, text):
        return self.post.get_by_text(text, exact=True).first

    def centre(self, text):
        box = self.word(text).bounding_box()
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def answer(self, word):
        self.word(word).click()
        self.button("Save").click()

    def expect_keywords(self, *keywords):
        expect(self.page.locator("#keywords li")).to_have_text(list(keywords))

    def expect_text(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def stored(self, column="keywords", table="tagging_answer"):
        self.expect_text("All saved")
        rows = self.project.rows(f"t.{column}", table)
        return [json.loads(value) if column == "keywords" else value for (value,) in rows]

    def reasons(self):
        return self.stored("reason", "tagging_skip")
