"""The manual's links lead somewhere, its generated pages are current, and the guide works as it says."""

import os
import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.support import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("reference_bots/starters/*/*.md")]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    return [each.attrs.get("href") or each.attrs["src"] for each in inline if each.type in ("link_open", "image")]


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    parsed = tokens(page)
    titles = [parsed[at + 1].content for at, token in enumerate(parsed) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def test_no_link_or_anchor_is_broken():
    known_anchors = {page: anchors(page) for page in PAGES}
    linked, broken = set(), []
    for page in PAGES:
        for link in map(urlsplit, links(page)):
            if link.scheme:
                continue
            target = (page.parent / link.path).resolve() if link.path else page
            linked.add(target)
            if not target.exists() or (link.fragment and link.fragment not in known_anchors.get(target, ())):
                broken.append(f"{page.relative_to(ROOT)}: {link.geturl()}")
    assert broken == []
    assert set(ROOT.glob("docs/**/*.*")) <= linked


def test_the_generated_files_are_current():
    assert subprocess.run([sys.executable, ROOT / "scripts/generate-reference", "--check"]).returncode == 0


@pytest.mark.slow
def test_the_guide_gives_the_output_that_it_shows(tmp_path):
    env = {**os.environ, "PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"}
    for block in tokens(ROOT / "docs/guide.md"):
        if block.info == "python":
            name = block.content.split()[1]
            (tmp_path / name).write_text(block.content, encoding="utf-8")
        elif block.info == "console":
            for example in block.content.split("$ ")[1:]:
                command, *shown = example.splitlines()
                done = subprocess.run(command, shell=True, cwd=tmp_path, env=env, capture_output=True, text=True)
                assert done.returncode == 0, done
                # Each search goes on from the previous match, so the lines must come in the same order.
                printed = (line.rstrip() for line in done.stdout.splitlines())
                assert all(line in printed for line in shown if line != "..."), f"{command}\n{done.stdout}"
    assert (tmp_path / "site/public/index.html").is_file()
