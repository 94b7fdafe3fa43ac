"""`audit` on runs and on files of records."""

import json

import pytest

from harness import api
from tests.audit import bidders
from tests.support import command, corpus


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("audit")
    return api.match(("liar", bidders.WeakNotrump), ("honest", bidders.Honest), count=60, seed="a", out=out).folder


def test_a_finding_is_shown_with_hands_and_sets_the_exit_status(run):
    text = command("audit", run, status=1).stdout
    assert 'liar: An opening 1NT was explained as "15-17 HCP"' in text and text.count(" HCP   ") == 3
    text = command("audit", run, "--bot", "honest").stdout
    assert "Opening bids" in text and "12+ HCP, 5+ spades" in text and "liar" not in text
    with pytest.raises(api.Error, match="Did you mean 'liar'"):
        api.audit(run, bot="lair")


def test_the_json_is_the_apis_and_its_examples_are_in_the_log(run):
    found = api.audit(run)
    assert json.loads(command("audit", run, "--json", status=1).stdout) == found.to_json()
    deals = {(deal.unit, deal.room): deal for deal in api.open_run(run).deals()}
    assert sum(bot.calls for bot in found.bots) == sum(len(deal.auction) for deal in deals.values())
    for bot in found.bots:
        for line in (*bot.findings, *bot.card):
            for example in line.examples:
                deal = deals[example.unit, example.room]
                seat, call = list(deal.auction)[example.action]
                assert (deal.players[example.seat], seat.value, str(call)) == (bot.name, example.seat, line.call)
                assert str(deal.deal[seat]) == example.hand


@pytest.mark.parametrize("to", ["pbn", "lin"])
def test_an_export_is_audited_by_its_wording_as_the_run_is_by_its_meanings(run, tmp_path, to):
    def essentials(path):
        return {
            bot.name: (bot.calls, bot.checked, bot.untrue, [(each.summary, each.boards) for each in bot.findings])
            for bot in api.audit(path).bots
        }

    api.export(run, to, tmp_path / "records")
    assert essentials(tmp_path / "records") == essentials(run)


def test_given_auctions_are_nobodys_calls(tmp_path):
    api.match(("liar", bidders.WeakNotrump), bidders.Honest, count=2, play_only=True, out=tmp_path)
    assert [(bot.calls, bot.card) for bot in api.audit(tmp_path).bots] == [(0, []), (0, [])]


def test_a_file_with_no_auction_is_refused(tmp_path):
    api.deal(count=2, output=tmp_path / "deals.pbn")
    with pytest.raises(api.Error, match="nothing to audit"):
        api.audit(tmp_path / "deals.pbn")


def test_bridge_bases_robots_are_audited_by_their_wording():
    bots = api.audit(corpus("bbo-myhands.lin")).bots
    assert (sum(bot.explained for bot in bots), sum(bot.checked for bot in bots)) == (30, 30)
    assert not any(bot.findings for bot in bots)
