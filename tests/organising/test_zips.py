"""A zip is a bot wherever an event takes one."""

import pytest

from harness import api
from harness.config.options import Options
from harness.events.plan import plan_match, plan_table, plan_tournament
from tests.organising.test_intake import zipped


@pytest.fixture
def sent(here):
    (here / "event").mkdir()
    return zipped(here / "event/ann.zip", {"ann/bot.py": ""})


def test_an_event_files_zip_has_all_that_the_file_says_of_it(sent, monkeypatch):
    monkeypatch.setattr("harness.events.plan.find_bubblewrap", lambda: None)
    (event := sent.with_name("event.toml")).write_text(
        'sandbox = true\nmemory = "1G"\ncards = ["bob=ann.zip"]\n[[bot]]\nspec = "bob=ann.zip"\n'
        '[[bot]]\nspec = "ann.zip"\nsystem = "Acol"\noptions = { samples = 3 }\nnetwork = true\n'
    )
    bob, ann = plan_tournament([event], {}, None, pytest.fail).run().bots
    assert (ann.name, ann.system, ann.options) == ("ann", "Acol", {"samples": "3"})
    assert ann.grants == {"memory": 1 << 30, "network": True}
    assert (bob.name, bob.grants, bob.cards.grants) == ("bob", {"memory": 1 << 30}, {"memory": 1 << 30})


def test_a_match_and_a_table_unpack_a_zip_into_the_run(sent, here):
    match = plan_match([sent, "random"], {"out": "match", "partner": {"random": sent}}, None, pytest.fail)
    assert match.entrants["ann"].endpoint.folder == here / "match/entries/ann"
    assert match.entrants["random"].roles["partner"].endpoint.folder == here / "match/entries/ann-2"
    table = plan_table([sent, "random"] * 2, lambda _: None, Options(out="play"), None, pytest.fail)
    assert table.table == ("ann", "random") * 2 and (here / "play/entries/ann/bot.py").exists()
    with pytest.raises(api.Error, match="no bot 'nobody'"):
        api.match(sent, "nobody", out="failed")
    assert not (here / "failed").exists()


def test_a_command_that_names_a_zip_is_a_command(sent):
    plan = plan_tournament([spec := f"cmd:mine --weights={sent}", "random"], {}, None, pytest.fail)
    assert plan.entrants["mine"].endpoint.spec == spec
