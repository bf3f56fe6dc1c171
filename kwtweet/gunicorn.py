"""gunicorn's settings: `gunicorn --config python:kwtweet.gunicorn`."""

import os
import subprocess
import sys

wsgi_app = "kwtweet.wsgi"
workers = int(os.environ.get("WEB_CONCURRENCY") or min(os.cpu_count() or 1, 8))
# Each thread keeps one database connection, and PostgreSQL allows 100 by default.
threads = 4
keepalive = 135  # the proxy must close an idle connection first, and Caddy waits two minutes


def on_starting(server: object) -> None:
    # In a process of its own: a connection opened here would be shared by every forked worker.
    if subprocess.run([sys.executable, "-P", "-m", "kwtweet", "upgrade"], check=False).returncode:
        sys.exit(1)
