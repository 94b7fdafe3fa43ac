"""The starters build and play inside the sandbox."""

import os
import shutil
import subprocess

import pytest

from harness import api
from harness.bots.confinement.builds import build_cache
from harness.bots.manifest import read_manifest
from harness.workbench.starters import DECISIONS
from tests.bots.classes import RANDOM
from tests.starters.test_starters import assert_both_rooms_play_alike, project  # noqa: F401

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("starters"), pytest.mark.timeout(1200)]


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


@pytest.mark.parametrize("language", DECISIONS)
def test_a_starter_builds_and_plays_inside(language, project, tmp_path, monkeypatch):  # noqa: F811
    folder = project(language)
    with monkeypatch.context() as outside:
        outside.delenv("XDG_CACHE_HOME")
        # This fills the machine's package caches, which an offline build borrows.
        if build := read_manifest(folder).endpoint.build:
            subprocess.run(build, cwd=folder, check=True, capture_output=True)
        if language == "go":
            compiled = subprocess.check_output(["go", "env", "GOCACHE"], text=True).strip()
    if language == "go":
        # Or gRPC would be compiled all over again.
        shutil.copytree(compiled, build_cache(folder) / "home/.cache/go-build", copy_function=link_or_copy)
    if product := {"go": "bot", "rust": "target/release/bot", "cpp": "target/bot"}.get(language):
        (folder / product).unlink()

    assert api.match(folder, RANDOM, sandbox=True, count=4, out=tmp_path / "run").matches[0].units == 4
    assert_both_rooms_play_alike(tmp_path / "run")
