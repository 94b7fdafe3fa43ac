import importlib.util
import inspect
import json
import os
import pickle
import re
import subprocess
import sys

import pytest

from harness import api
from harness.config.options import declared
from tests.support import ROOT

# Each line that ends in a comment is a mistake, of the kind that mypy names so.
SCRIPT = """
from pathlib import Path
from harness import api

run = api.match("beginner", "random", count=4, seed=7, out=Path("run"), sprt=(0, 0.5), format="rubber")
margin: int = run.matches[0].margin + run.matches[0]["units"]
names: list[str] = [row.name for row in api.tournament(["beginner", "random"], swiss=2).standings]
tricks: list[int | None] = [deal.tricks for deal in run.deals() if deal.deal and deal.players["N"] == "random"]
lost: int = api.explain(run).matches[0].parts.bidding.total
passed: bool = api.verify(run).ok and api.check("random").cases[0].status == "pass"
api.amend(run, reason="late", penalty=("random", 2))

api.match("beginner", "random", cuont=4)  # call-arg
api.match("beginner", "random", count="four")  # arg-type
api.match("beginner", "random", swiss=2)  # call-arg
api.amend(run, reason="late", withdrew="random")  # call-arg
run.matches[0].margn  # attr-defined
run.standing  # attr-defined
next(run.deals()).trick  # attr-defined
api.ladder([run]).ratings[0].rating.upper()  # attr-defined
"""


@pytest.mark.slow
def test_mypy_accepts_a_right_script_and_names_each_mistake(tmp_path):
    if not importlib.util.find_spec("mypy") and "CI" not in os.environ:
        pytest.skip("needs mypy: scripts/environment test,lint")
    (script := tmp_path / "script.py").write_text(SCRIPT)
    printed = subprocess.run([sys.executable, "-m", "mypy", script], cwd=ROOT, capture_output=True, text=True).stdout
    found = [(int(line), code) for line, code in re.findall(r"script\.py:(\d+): error: .*\[([\w-]+)\]", printed)]
    lines = enumerate(SCRIPT.splitlines(), 1)
    assert found == [(number, line.partition("  # ")[2]) for number, line in lines if "  # " in line], printed


@pytest.mark.parametrize("command", ["match", "tournament", "play", "resume", "check", "replay", "deal"])
def test_a_notebook_finds_every_option_in_the_signature(command):
    assert declared(command) and set(declared(command)) < set(inspect.signature(getattr(api, command)).parameters)


def test_every_result_gives_plain_json(tmp_path):
    run = api.match("beginner", "random", count=1, seed="s", out=tmp_path / "run", progress=False)
    [match], deal = run.matches, next(run.deals())
    assert isinstance(match, api.Match) and match.margin == match["margin"] == match.to_json()["margin"]
    assert type(match.to_json()) is dict and pickle.loads(pickle.dumps(match)) == match
    assert deal.to_json() in map(json.loads, (run.folder / "log.jsonl").read_text().splitlines())
    assert api.verify(run).to_json()["matches"] == run.to_json()["matches"] == [match]
    deals = api.deal(count=2, seed="s", progress=False)
    assert deals.to_json() == {"seed": "s", "tried": 2, "deals": [str(deals[0]), str(deals[1])]}
