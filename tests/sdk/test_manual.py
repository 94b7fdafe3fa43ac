"""The examples in docs/python.md run as written."""

import re

from harness.rules import Call
from harness.sdk import Turn
from tests.support import ROOT


def test_the_examples_run():
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL):
        exec(example, names)
    names["test_a_balanced_sixteen_opens_one_notrump"]()
    lead = Turn.parse("AQ32.KJ4.A98.Q76", "1NT Pass Pass Pass")
    assert names["Notrumper"]().play(lead) in lead.legal_cards
    assert names["Batched"]().act([Turn.parse("AQ32.KJ4.A98.Q76")]) == [Call.PASS]
