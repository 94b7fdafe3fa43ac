"""The manual's tour gives the output that it shows."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.slow
def test_the_tour_of_three_improvements(tmp_path):
    (tmp_path / "mybot.py").write_text(
        re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    )
    env = {**os.environ, "PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"}
    commands = 0
    for kind, block in re.findall(
        r"```(python|console)\n(.*?)```", (ROOT / "docs/improving.md").read_text(), re.DOTALL
    ):
        if kind == "python":
            (tmp_path / block.split()[1]).write_text(block)
        for command, *shown in (each.splitlines() for each in block.split("$ ")[1:] if kind == "console"):
            done = subprocess.run(command, shell=True, cwd=tmp_path, env=env, capture_output=True, text=True)
            printed = iter(line.rstrip() for line in done.stdout.splitlines())
            assert done.returncode == 0 and all(line in printed for line in shown if line != "..."), done
            commands += 1
    assert commands > 8
