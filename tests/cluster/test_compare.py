"""A comparison on a real scheduler, judged by the same one on this machine."""

import pytest

from harness import api
from reference_bots import Beginner, Random
from tests.support import log_lines


@pytest.mark.slow
def test_a_comparison_on_a_cluster_gives_what_it_does_here(dask, here):
    options = {"count": 6, "seed": "one seed"}
    there = api.compare("new=random", "old=beginner", cluster=dask.start("one").address, **options)
    assert there.to_json() == api.compare(("new", Random), ("old", Beginner), **options).to_json()
    assert there.differing == log_lines(there, "recheck")[0]["boards"] > 0
    assert dask.leftovers() == []
