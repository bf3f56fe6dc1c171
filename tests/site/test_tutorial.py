import re
import shlex
import shutil
import subprocess

import pytest

from tests.support.data import ROOT

TUTORIAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", TUTORIAL, re.MULTILINE | re.DOTALL)


def run(site, line):
    command, _, target = line.removeprefix("kwtweet ").partition(" > ")
    done = site.run(*shlex.split(command))
    if target:
        (site.folder / target).write_text(done.stdout, encoding="utf-8")
    return done.stdout + done.stderr


def test_the_tutorial_prints_what_it_says_and_its_table_compiles(site):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    site.load_demo()
    for kind, block in BLOCKS:
        if kind == "sh":
            printed = " ".join(
                word for one in block.splitlines() for word in run(site, one).split()
            )
        elif kind == "text":
            for line in block.splitlines():
                assert " ".join(line.split()) in printed
    for name in re.findall(r"`(results/\S+)`", TUTORIAL):
        assert (site.folder / name).exists()

    preamble, body = dict(BLOCKS)["latex"].split("% …")
    paper = rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"
    (site.folder / "paper.tex").write_text(paper)
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=site.folder, check=True)
