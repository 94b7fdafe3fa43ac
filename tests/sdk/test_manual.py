"""The examples in docs/reference/python.md run as written."""

import re

from harness.rules import Call
from harness.sdk import Turn
from tests.support import ROOT


def test_the_examples_run():
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs/reference/python.md").read_text(), re.DOTALL):
        exec(example, names)
    names["test_a_balanced_sixteen_opens_one_notrump"]()
    lead = Turn.parse("AQ32.KJ4.A98.Q76", "1NT Pass Pass Pass")
    assert names["Notrumper"]().play(lead) in lead.legal_cards
    assert names["Batched"]().act([Turn.parse("AQ32.KJ4.A98.Q76")]) == [Call.PASS]
    answers = iter(["Answer: 1C", "Answer: double"])
    assert names["decide"](Turn.parse("AQ32.KJ4.A98.Q76", "1H"), lambda prompt: next(answers)) is Call.DOUBLE


def test_the_turn_is_shown_as_it_prints():
    said = {1: "penalty"}
    turn = Turn.parse("AQ32.KJ4.A98.Q76", "1NT X P P P", dummy="K54.A32.KQ2.J432", played="H5", explanations=said)
    assert f"```text\n{turn}\n```" in (ROOT / "docs/reference/python.md").read_text()
