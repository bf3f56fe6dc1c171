"""The product's settings, in a home folder of the test run's own."""

import atexit
import os
import shutil
import tempfile

os.environ["KWTWEET_HOME"] = tempfile.mkdtemp(prefix="kwtweet-tests-")
atexit.register(shutil.rmtree, os.environ["KWTWEET_HOME"], ignore_errors=True)
# Never a developer's real services. KWTWEET_TEST_DATABASE_URL moves the suite to PostgreSQL.
os.environ["DATABASE_URL"] = os.environ.get("KWTWEET_TEST_DATABASE_URL", "")
for name in list(os.environ):
    is_ours = name.startswith("KWTWEET_") and not name.startswith(("KWTWEET_HOME", "KWTWEET_TEST"))
    if is_ours or name in ("REDIS_URL", "EMAIL_URL"):
        del os.environ[name]

from kwtweet.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
