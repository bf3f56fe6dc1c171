"""Stops a real process's files from growing, as a full disk would, once it opens a chosen one."""

import os
import resource
import signal
import sys

import tests.support.offline.sitecustomize  # noqa: F401

FOLDER, LIMIT = os.environ["FULL_FOLDER"], int(os.environ["FULL_AT"])
if os.environ["FULL_KILLS"]:  # the kernel then kills it in the middle of the write
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _fill_up(event, arguments):
    if event in ("open", "sqlite3.connect") and not isinstance(arguments[0], int):
        path = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100
        if path.startswith(FOLDER):
            resource.setrlimit(resource.RLIMIT_FSIZE, (LIMIT, LIMIT))


sys.addaudithook(_fill_up)
