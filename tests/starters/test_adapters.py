"""The adapters for programs that the user supplies. pons, which is built, is tested with the starters."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness import api


def test_epbot_says_which_file_to_supply(tmp_path):
    api.new_bot(tmp_path, from_="epbot")
    [case] = api.check(tmp_path, case="start", progress=False).cases
    assert case.status == "fail" and "copy libEPBot" in case.detail


@pytest.mark.slow
def test_epbot_passes_the_check(tmp_path):
    if not (supplied := os.environ.get("BRIDGE_EPBOT")):
        pytest.skip("BRIDGE_EPBOT does not name a folder with EPBot's library and BBA-21GF.bbsa")
    api.new_bot(tmp_path, from_="epbot")
    for path in (*Path(supplied).glob("libEPBot.*"), Path(supplied, "BBA-21GF.bbsa")):
        shutil.copy(path, tmp_path)
    assert {case.status for case in api.check(tmp_path, count=1, progress=False).cases} == {"pass"}


def test_ben_is_started_with_its_arguments_in_a_folder_that_it_may_write_to(tmp_path):
    api.new_bot(folder := tmp_path / "bot", from_="ben")

    def start():
        command, env = [sys.executable, folder / "start.py", "--seat", "North"], {"TMPDIR": str(tmp_path)}
        return subprocess.run(command, env=os.environ | env, capture_output=True, text=True)

    assert "git clone" in start().stderr
    (folder / "ben/src").mkdir(parents=True)
    (folder / "ben/src/table_manager_client.py").write_text("import sys; open('boards', 'w'); print(sys.argv[1:])")
    assert start().stdout == "['--seat', 'North']\n"
    assert [path.name for path in (folder / "ben").iterdir()] == ["src"]
