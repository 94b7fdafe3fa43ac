"""The organiser's page, command by command."""

import os
import re
import subprocess
import sys

import pytest

from harness import api
from tests.organising.test_intake import zipped
from tests.support import ROOT

BOT = "from reference_bots import Random\n"


@pytest.mark.slow
def test_from_a_folder_of_zips_to_a_site(tmp_path):
    for folder in ("sent", "late"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "bob.py").write_text(BOT + f"# {folder}")
    for path in ("sent/ann.zip", "sent/cat.zip", "late/dee.zip"):
        zipped(tmp_path / path, {"my bot\\bot.py": BOT})
    zipped(tmp_path / "sent/unbuilt.zip", {"bot.toml": 'name = "ann"\nbuild = ["false"]\ncommand = ["x"]'})
    script = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs/reference/competitions.md").read_text(), re.DOTALL))
    env = {**os.environ, "PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0 and "some failed" in done.stdout, done
    run = api.open_run(tmp_path / "site/public")
    assert sorted(row.name for row in run.standings) == ["ann", "bob", "dee"] and len(run.matches) == 3
    assert sum(row.score for row in run.standings) == pytest.approx(3 * 20 - 2)
    assert len(list((tmp_path / "checked").iterdir())) == 4
