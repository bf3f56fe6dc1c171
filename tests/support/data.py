"""Real data sets, which belong to others and so are not in the repository."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[2]
RESEARCH_DATA = Path(os.environ.get("KWTWEET_TEST_DATA") or ROOT.parent / "shared" / "data")
