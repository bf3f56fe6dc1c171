"""WebKitGTK on a virtual screen, through the W3C WebDriver protocol."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx

from tests.support.site import wait_until

ENTER, ESCAPE = "\ue007", "\ue00c"


def is_installed():
    return all(map(shutil.which, ["WebKitWebDriver", "xvfb-run"]))


class WebKit:
    def __init__(self, client):
        self.client = client

    def call(self, path, **body):
        reply = self.client.post(path, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def goto(self, url):
        self.call("url", url=url)

    def run(self, script, *arguments):
        return self.call("execute/sync", script=script, args=arguments)

    def find(self, text):
        """The innermost visible element whose text starts so."""
        script = """return [...document.querySelectorAll("main *")].findLast(
            (node) => node.offsetParent && node.textContent.trim().startsWith(arguments[0]))"""
        return wait_until(lambda: self.run(script, text), repr(text), seconds=60)

    def click(self, text):
        (element,) = self.find(text).values()
        self.call(f"element/{element}/click")

    def type(self, keys):
        steps = [{"type": step, "value": key} for key in keys for step in ("keyDown", "keyUp")]
        self.call("actions", actions=[{"type": "key", "id": "keyboard", "actions": steps}])


@contextmanager
def webkit(folder):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    driver = subprocess.Popen(
        ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"],
        env=os.environ | {"HOME": str(folder), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)

    def is_ready():
        with suppress(httpx.TransportError):
            return client.get("status").is_success

    try:
        wait_until(is_ready, "WebKitWebDriver")
        browser = WebKit(client)
        session = browser.call("session", capabilities={})["sessionId"]
        client.base_url = client.base_url.join(f"session/{session}/")
        yield browser
    finally:
        client.close()
        os.killpg(driver.pid, signal.SIGTERM)
        driver.wait()
