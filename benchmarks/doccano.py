"""doccano 1.8.4 on loopback, driven by the calls that its own pages make."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import httpx

from benchmarks.common import peer_environment
from tests.support.services import free_port, is_listening
from tests.support.site import PASSWORD, wait_until

# Its dependencies have no wheels for newer Pythons.
PYTHON = os.environ.get("DOCCANO_PYTHON", "python3.10")
REQUIREMENTS = ["doccano==1.8.4", "marshmallow<4", "setuptools<80", "numpy<2"]


class Doccano(ExitStack):
    def __init__(self, home: Path) -> None:
        super().__init__()
        self.home = home
        self.bin = peer_environment("doccano", *REQUIREMENTS, python=PYTHON)
        self.backend = next(self.bin.parent.glob("lib/*/site-packages/backend"))
        self.env = os.environ | {"DOCCANO_HOME": str(home)}
        self.port = free_port()

    def __enter__(self) -> "Doccano":
        self.home.mkdir()
        log = self.enter_context((self.home / "log").open("w"))
        options = {"env": self.env, "stdout": log, "stderr": log}
        doccano = self.bin / "doccano"
        subprocess.run([doccano, "init"], check=True, **options)
        create = [doccano, "createuser", "--username", "admin", "--password", PASSWORD]
        subprocess.run(create, check=True, **options)
        # What `doccano webserver` sets, which itself would listen on every interface.
        self.env |= {
            "DJANGO_SETTINGS_MODULE": "config.settings.production",
            "DATABASE_URL": f"sqlite:///{self.home}/db.sqlite3",
            "MEDIA_ROOT": str(self.home / "media"),
            "STANDALONE": "True",
            "DEBUG": "False",
        }
        web = [self.bin / "gunicorn", "--chdir", self.backend, "-w", "5", "config.wsgi"]
        for command in ([*web, "-b", f"127.0.0.1:{self.port}"], [doccano, "task"]):
            process = self.enter_context(subprocess.Popen(command, **options))
            self.callback(process.terminate)
        wait_until(lambda: is_listening(self.port), "doccano")
        self.admin = self._sign_in("admin")
        return self

    def new_project(self, texts: list[str]) -> None:
        fields = {"name": "p", "description": "p", "project_type": "Seq2seq"}
        created = self.admin.post("/v1/projects", json=fields | {"resourcetype": "Seq2seqProject"})
        self.project = f"/v1/projects/{created.json()['id']}"
        lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
        upload = self.admin.post("/v1/fp/process/", files={"filepond": ("posts.jsonl", lines)})
        self._task("upload", format="JSONL", uploadIds=[upload.text], task="Seq2seq")

    def annotator(self, name: str):
        """Returns a function that submits keywords and fetches the next post."""
        passwords = {"password1": PASSWORD, "password2": PASSWORD}
        user = self.admin.post("/v1/users/create", json={"username": name, **passwords}).json()
        roles = {role["name"]: role["id"] for role in self.admin.get("/v1/roles").json()}
        member = {"user": user["id"], "role": roles["annotator"]}
        self.admin.post(f"{self.project}/members", json=member)
        client = self._sign_in(name)
        position = 0

        def fetch() -> int:
            page = client.get(f"{self.project}/examples", params={"limit": 1, "offset": position})
            example = page.json()["results"][0]["id"]
            client.get(f"{self.project}/examples/{example}/texts")
            return example

        example = fetch()

        def cycle(keywords: list[str]) -> None:
            nonlocal example, position
            url = f"{self.project}/examples/{example}"
            position += 1
            for keyword in keywords:
                client.post(f"{url}/texts", json={"text": keyword})
                client.get(f"{url}/texts")
            client.post(f"{url}/states", json={})
            client.get(url)
            client.get(f"{self.project}/metrics/progress")
            example = fetch()

        return cycle

    def fill(self, keywords: list[str], annotators: int) -> None:
        """Give every post an answer from each of the first annotators, and no others."""
        code = (
            "import django; django.setup()\n"
            "from django.contrib.auth.models import User\n"
            "from examples.models import Example\n"
            "from labels.models import TextLabel\n"
            "from projects.models import Member\n"
            f"users = list(User.objects.exclude(username='admin')[:{annotators}])\n"
            "TextLabel.objects.all().delete()\n"
            "Member.objects.exclude(user__in=users).exclude(user__username='admin').delete()\n"
            "TextLabel.objects.bulk_create(TextLabel(example=e, user=u, text=k)\n"
            f"    for e in Example.objects.all() for u in users for k in {keywords!r})"
        )
        subprocess.run(
            [self.bin / "python", "-c", code], cwd=self.backend, env=self.env, check=True
        )

    def export(self) -> bytes:
        task = self._task("download", format="JSONL", exportApproved=False)
        return self.admin.get(f"{self.project}/download", params={"taskId": task}).content

    def _task(self, call: str, **body: object) -> str:
        task = self.admin.post(f"{self.project}/{call}", json=body).json()["task_id"]
        url = f"/v1/tasks/status/{task}"
        wait_until(lambda: self.admin.get(url).json()["ready"], call, seconds=600)
        if error := self.admin.get(url).json()["error"]:
            sys.exit(f"doccano's {call} failed: {error}")
        return task

    def _sign_in(self, name: str) -> httpx.Client:
        client = httpx.Client(
            base_url=f"http://127.0.0.1:{self.port}",
            timeout=120,
            trust_env=False,
            event_hooks={"response": [httpx.Response.raise_for_status]},
        )
        client.post("/v1/auth/login/", json={"username": name, "password": PASSWORD})
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        return self.enter_context(closing(client))
