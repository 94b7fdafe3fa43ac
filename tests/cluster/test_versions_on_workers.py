"""A worker plays the version that it was sent, whatever that needs."""

import pytest

from harness import api
from tests.events.test_revisions import commit, git
from tests.events.test_versions import LAZY, notes, write
from tests.sandbox.test_packages import inline, wheel
from tests.support import log_lines, write_lines


@pytest.mark.slow
def test_a_revision_with_weights_and_a_package_plays_there_and_resumes_here(dask, tmp_path):
    source = inline("tiny @ ./tiny-1.0-py3-none-any.whl") + LAZY + "WEIGHTS = version()\n"
    source += "def version(): return WEIGHTS + tiny.VERSION\n"
    git(folder := write(tmp_path / "mine", {"bot.py": source}), "init", "-q")
    wheel(folder, "1.0")
    commit(folder, {"weights/w1": "one"}, "v1")
    write(folder, {"weights/w1": "two"})
    run, cluster = tmp_path / "run", dask.start("one").address
    api.play(north=f"{folder}/bot.py@v1", robots="random", format="teams", cluster=cluster, out=run, progress=False)
    first = log_lines(run)[0]
    assert notes(run) == ["one1.0"] and "weights/w1" in first["bots"][0]["uses"]
    assert first["bots"][0]["packages"] == {"tiny": "1.0"}
    write_lines(run, [first])
    api.resume(run, progress=False)
    assert notes(run) == ["one1.0"] and [line["type"] for line in log_lines(run)] == ["run", "deal", "match_end"]
