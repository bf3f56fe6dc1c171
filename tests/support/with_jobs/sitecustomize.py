"""Declares the test jobs in a real worker."""

import tests.support.jobs
import tests.support.offline.sitecustomize  # noqa: F401
