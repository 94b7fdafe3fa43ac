"""Entrants made of several bots, and the options that choose what is played."""

import json
from collections import defaultdict

import pytest

from harness import api
from reference_bots import Beginner, Intermediate, Random
from tests.support import cli, command, corpus, counted_deals, log_lines, write_lines

DEAL = "N:AKQJ.T98.765.432 T98.765.432.AKQJ 765.432.AKQJ.T98 432.AKQJ.T98.765"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def actions(run):
    return [(deal["auction"], deal["play"]) for deal in counted_deals(run.folder)]


def test_each_part_is_asked_only_for_its_share():
    asked = defaultdict(set)

    def part(base):
        def act(self, turns):
            asked[base.__name__] |= {
                (self.seating.seat.value, turn.seat.value, bool(turn.legal_cards)) for turn in turns
            }
            return [(base.play if turn.legal_cards else base.call)(self, turn) for turn in turns]

        return type(base.__name__, (base,), {"act": act})

    class Whole(Intermediate):
        def act(self, turns):
            bots = [Beginner if t.seat.index > 1 else Random if t.legal_cards else Intermediate for t in turns]
            return [(bot.play if t.legal_cards else bot.call)(self, t) for bot, t in zip(bots, turns, strict=True)]

    common = {"count": 6, "seed": "halves", "progress": False}
    roles = {"cards": {"me": part(Random)}, "partner": {"me": part(Beginner)}}
    run = api.match(("me", part(Intermediate)), Beginner, **roles, **common)
    assert asked == {
        "Intermediate": {("N", "N", False), ("E", "E", False)},
        "Random": {("N", "N", True), ("E", "E", True)},
        "Beginner": {(seat, seat, is_play) for seat in "SW" for is_play in (False, True)},
    }
    assert actions(run) == actions(api.match(("me", Whole), Beginner, **common))
    assert log_lines(run.folder)[0]["version"] == 2 and api.verify(run).ok and api.replay(run, "me").changed == []


@pytest.mark.slow
def test_parts_in_processes_of_their_own_resume(tmp_path):
    words = ["match", "me=random", "beginner", "--cards", "me=expert", "--option", "me.cards.samples=1", "--count", 2]
    cli(*words, "--seed", "s", "--out", "run")
    whole = counted_deals("run")
    assert {path.name.split("-")[0] for path in (tmp_path / "run/bots").iterdir()} == {"me", "me_cards", "beginner"}
    (tmp_path / "run/log.jsonl").write_text(json.dumps(log_lines("run")[0]) + "\n")
    api.resume("run")
    assert counted_deals("run") == whole and not log_lines("run", "bot_changed")


class NoBids(Random):
    def call(self, turn):
        raise AssertionError


def test_play_only_starts_after_the_auction_of_four_intermediates():
    common = {"count": 8, "seed": "play", "progress": False}
    run = api.match(NoBids, Beginner, play_only=True, **common)
    assert [auction for auction, _ in actions(run)] == [
        a for a, _ in actions(api.match(Intermediate, Intermediate, **common))
    ]
    assert not any(row.faults for row in run.standings) and api.verify(run).ok
    assert all(turn.legal_cards for deal in run.deals() for turn, _ in deal.turns())
    assert api.replay(run, "NoBids").changed == []


def test_verify_wants_one_auction_in_both_rooms_of_play_only_whoever_bid_it():
    def problems(home):
        run = api.match(home, Beginner, count=4, seed="play", progress=False)
        lines = log_lines(run.folder)
        lines[0]["settings"]["play_only"] = True
        write_lines(run.folder, lines)
        return command("verify", run.folder, status=int(home is Random)).stdout.count("should be the other room's")

    assert (problems(Beginner), problems(Random)) == (0, 4)


def test_play_only_takes_the_first_whole_and_legal_auction_of_a_file(tmp_path, capsys):
    def record(deal, calls):
        return f'[Board "1"]\n[Dealer "N"]\n[Deal "{deal}"]\n[Auction "N"]\n{calls}\n\n'

    [passed, unbid] = api.deal(count=2, seed="x", progress=False)
    auctions = ["1S 1C Pass Pass Pass", "1S Pass", '1S =1= Pass 2S AP\n[Note "1:five"]', "7NT AP"]
    text = "".join(record(DEAL, calls) for calls in auctions) + record(passed, "AP") + record(unbid, "1C")
    (tmp_path / "deals.pbn").write_text(text)
    run = api.match(NoBids, NoBids, play_only=True, deals="deals.pbn")
    assert [(str(deal.contract), deal.score_ns == 0) for deal in run.deals()][::2] == [("2S", False), ("None", True)]
    assert (
        "no complete and legal auction" in capsys.readouterr().err and next(run.deals()).explanations[0].text == "five"
    )
    lines = log_lines(run.folder)
    lines[0]["boards"][0]["auction"][0] = "1H"
    (run.folder / "log.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert not api.verify(run).ok


@pytest.mark.slow
def test_play_only_on_a_real_match():
    run = api.match(NoBids, Beginner, play_only=True, deals=corpus("camrose-ben-v-wbridge5.pbn"), progress=False)
    assert run.matches[0].units == 160 and api.verify(run).ok


def test_same_deals_gives_every_round_the_same_cards():
    bots = [(name, Random) for name in "abc"]
    run = api.tournament(bots, gauntlet="a", same_deals=True, count=2, progress=False)
    assert len({deal.round for deal in run.deals()}) == len({deal.deal for deal in run.deals()}) == 2
    assert api.verify(run).ok and log_lines(run.folder)[0]["version"] == 2


def test_the_gate():
    def gate(home, away, **more):
        return api.match(home, away, gate=True, seed="gate", progress=False, **more)

    run = gate(Beginner, Random, sprt=(0, 2))
    assert run.passed and log_lines(run.folder)[0]["count"] == 10_000 and log_lines(run.folder)[0]["version"] == 2
    assert (run.matches[0].sprt.decision, run.matches[0].sprt.high) == ("high", 2) and run.matches[0].sprt.llr >= 3
    assert gate(Beginner, Random, count=20).passed and not gate(Random, Random, count=2).passed
    undecided = gate(Beginner, Random, sprt="0,0.01", count=20)
    assert undecided.matches[0].better == "Beginner" and not undecided.passed and "Raise --count" in repr(undecided)
    assert "Failed: the sequential test did not decide HIGH" in cli("resume", undecided.folder, status=1).stdout


def test_deals_meet_their_condition_as_often_as_they_should(tmp_path):
    where = "north.is_balanced and all(len(hand[Suit.SPADES]) < 14 for hand in (south, west))"
    deals = api.deal(where, count=5000, seed="s", output="deals.pbn", progress=False)
    # 4-3-3-3, 4-4-3-2 and 5-3-3-2 are 47.6% of hands.
    assert abs(deals.share - 0.476) < 0.015 and all(deal.north.is_balanced for deal in deals) and len({*deals}) == 5000
    for same in (
        lambda north: north.is_balanced,
        lambda deal: deal.north.is_balanced,
        lambda n, e, s, w: n.is_balanced,
    ):
        assert api.deal(same, count=9, seed="s", progress=False) == deals[:9]
    run = api.match(Random, Random, deals="deals.pbn", count=2, progress=False)
    assert [deal.deal for deal in run.deals()][::2] == deals[:2]
    for wrong, words in (("north.hcp > 3", "AttributeError"), ("north >", "not a Python expression")):
        with pytest.raises(api.Error, match=words):
            api.deal(wrong)


def test_no_part_of_a_condition_is_passed_over():
    where = "north.is_balanced  # flat\nand south.high_card_points > 17  # and strong"
    assert all(deal.south.high_card_points > 17 for deal in api.deal(where, count=5, seed="s", progress=False))
    for wrong in ("north.is_balanced, south.is_balanced", "lambda: False", "(h.is_balanced for h in (east, west))", ""):
        with pytest.raises(api.Error, match="one condition"):
            api.deal(wrong)


@pytest.mark.slow
def test_an_impossible_condition_is_given_up(tmp_path):
    assert "impossible" in cli("deal", "--where", "len(north) > 13", "-o", "none.pbn", status=2).stderr
    assert not (tmp_path / "none.pbn").exists()
