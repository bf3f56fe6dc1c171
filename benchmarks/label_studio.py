"""Label Studio 1.23.2 on loopback, driven by the calls that its own pages make."""

import os
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx

from benchmarks.common import peer_environment
from tests.support.services import free_port, is_listening
from tests.support.site import PASSWORD, wait_until

OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}
LABELS = '<View><Text name="t" value="$text"/><TextArea name="keywords" toName="t"/></View>'


class LabelStudio(ExitStack):
    def __init__(self, home: Path) -> None:
        super().__init__()
        self.home = home

    def __enter__(self) -> "LabelStudio":
        self.home.mkdir()
        port, log = free_port(), self.enter_context((self.home / "log").open("w"))
        command = [
            peer_environment("label-studio", "label-studio==1.23.2") / "label-studio",
            *("start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)),
        ]
        env = os.environ | OFFLINE | {"LABEL_STUDIO_BASE_DATA_DIR": str(self.home)}
        self.process = self.enter_context(
            subprocess.Popen(command, env=env, stdout=log, stderr=log)
        )
        self.callback(self.process.terminate)
        wait_until(lambda: is_listening(port), "Label Studio", seconds=900)
        self.client = httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=900, trust_env=False
        )
        self.client.get("/user/signup/")
        self.client.headers["X-CSRFToken"] = self.client.cookies["csrftoken"]
        self.client.post("/user/signup/", data={"email": "admin@example.org", "password": PASSWORD})
        self.client.headers["X-CSRFToken"] = self.client.cookies["csrftoken"]
        return self

    def new_project(self, title: str) -> int:
        created = self.client.post("/api/projects/", json={"title": title, "label_config": LABELS})
        return created.raise_for_status().json()["id"]

    def import_file(self, project: int, path: Path) -> int:
        with path.open("rb") as file:
            reply = self.client.post(f"/api/projects/{project}/import", files={"file": file})
        return reply.raise_for_status().json()["task_count"]
