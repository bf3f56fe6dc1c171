import csv
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.support.data import ROOT
from tests.support.site import Site

README = (ROOT / "README.md").read_text(encoding="utf-8")


def write_files(folder):
    lines = (ROOT / "annotation/demo/posts.jsonl").read_text(encoding="utf-8").splitlines()
    posts = [json.loads(line) for line in lines]
    for name, columns in {"posts": ["id", "text"], "labelled": ["id", "text", "label"]}.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            table = csv.DictWriter(file, columns, extrasaction="ignore")
            table.writeheader()
            table.writerows(post | {"label": "storm" in post["text"].lower()} for post in posts)
    answers = [
        {"id": post["id"], "text": post["text"], "annotator": f"model-{n}", "keywords": keywords}
        for post in posts[:120]
        for n, keywords in enumerate(post["answers"])
    ]
    for name, rows in {"answers": answers, "gold": answers[::3]}.items():
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))


def test_the_readmes_commands_run(site):
    write_files(site.folder)
    commands = re.findall(r"^kwtweet (.+)$", README, re.MULTILINE)
    assert len(commands) > 5
    for command in commands:
        assert site.run(*shlex.split(command)).stdout, command
    assert (site.folder / "storm-v1.zip").exists()
    assert (site.folder / "study/report.tex").exists()


def test_make_demo_starts_the_site_with_the_demo(tmp_path):
    assert "make demo" in README
    plan = ["make", "--silent", "--dry-run", "--old-file", ".venv/.product", "demo"]
    recipe = subprocess.check_output([*plan, f"BIN={Path(sys.executable).parent}"], cwd=ROOT)
    program, serve, *options = shlex.split(recipe.decode())
    site = Site(tmp_path, command=[program])
    try:
        assert (serve, bool(site.start(*options).setup_url)) == ("serve", True)
        assert site.run("posts", "export", "--project", "demo").stdout.count("\n") == 200
    finally:
        site.stop()


def test_the_readme_lists_every_page():
    assert {path.name for path in ROOT.glob("docs/*.md")} <= set(
        re.findall(r"docs/(.+?\.md)", README)
    )


def test_links_between_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.+)$", path.read_text(encoding="utf-8"), re.MULTILINE)
                anchors = [
                    re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings
                ]
                assert anchor in anchors, (page.name, target, anchor)
