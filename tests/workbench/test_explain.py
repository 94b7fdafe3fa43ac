"""Where the IMPs went."""

import json

import pytest

from harness import api
from harness.rules import Call
from harness.sdk import Bot
from reference_bots import Intermediate
from tests.support import ROOT, cli


class NoSlams(Intermediate):
    def call(self, turn):
        action = super().call(turn)
        return Call.PASS if action.choice.level > 5 else action


class LowLeader(Intermediate):
    def play(self, turn):
        return super().play(turn) if turn.played else min(turn.legal_cards, key=lambda card: card.rank)


class Rival(Intermediate):
    pass


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("format", ["teams", pytest.param("single", marks=pytest.mark.slow)])
def test_the_parts_add_up_on_every_board_and_agree_with_another_solver(format):
    dds, types = pytest.importorskip("endplay.dds"), pytest.importorskip("endplay.types")
    from harness.rules import Vulnerability, duplicate_score, imps
    from harness.runs.state import State
    from harness.stats.solutions import Solutions
    from harness.stats.units import solved_units
    from reference_bots import Beginner

    common = {"count": 5, "seed": "parts", "format": format, "progress": False}
    run = api.match(Beginner, Rival, **common)
    [match] = api.explain(run, progress=False).matches
    state = State.of(run.folder)
    units = list(solved_units(state, Solutions(state), state.tallies[0]))
    assert [sum(unit.parts.values()) for unit in units] == list(state.tallies[0].margins)
    assert sum(part.total for part in match.parts.values()) == match.margin == run.matches[0].margin
    assert sum(kind.total for kind in match.bidding_by_kind.values()) == match.parts.bidding.total
    assert sum(call.total for call in match.bidding_by_first_call.values()) == match.parts.bidding.total
    bidding = api.match(Beginner, Rival, bidding_only=True, **common)
    assert match.parts.bidding.total == bidding.matches[0].margin
    assert [part.total for part in api.explain(bidding).matches[0].parts.values()] == [
        bidding.matches[0].margin,
        0,
        0,
        0,
    ]

    after_lead = dict.fromkeys(range(1, 6), 0)
    for deal in (deal for deal in run.deals() if deal.contract):
        strain = types.Denom.find(str(deal.contract.strain))
        position = types.Deal(str(deal.deal), first=types.Player.find(deal.declarer).lho, trump=strain)
        tricks = dds.analyse_play(position, deal.play[:1])[1]
        score = duplicate_score(deal.contract, tricks, Vulnerability(deal.vulnerability))
        after_lead[deal.unit] += score if deal.players[deal.declarer] == "Beginner" else -score
    scale = imps if format == "teams" else int
    assert match.parts.bidding.total + match.parts.lead.total == sum(map(scale, after_lead.values()))


@pytest.mark.slow
def test_a_planted_weakness_is_diagnosed(tmp_path):
    api.deal("north.high_card_points + south.high_card_points >= 33", count=12, seed="slams", output="slams.pbn")
    found = api.explain(api.match(NoSlams, Rival, deals="slams.pbn", progress=False))
    kinds = found.matches[0].bidding_by_kind
    assert min(kinds, key=lambda kind: kinds[kind].total) == found.costliest.NoSlams[0].kind == "missed slam"
    assert found.matches[0].parts.bidding.interval[1] < 0

    found = api.explain(run := api.match(LowLeader, Rival, count=120, seed="leads", progress=False))
    parts = found.matches[0].parts
    assert min(parts, key=lambda part: parts[part].total) == "lead" and parts.bidding.total == 0
    cost = next(cost for cost in found.costliest.LowLeader if cost.part == "lead")
    assert cost.trick == 1 and cost.better != cost.made and found.costliest.Rival
    [again] = api.replay(run, "LowLeader", bot=Rival, board=cost.board, room=cost.room, action=cost.action).changed
    assert again.was == cost.made


@pytest.mark.parametrize(("answer", "kind", "made"), [("Pass", "competition", "7NT"), ("XX", "doubles", "XX")])
def test_a_bot_that_buys_both_contracts_answers_for_the_doubled_one(answer, kind, made):
    class Wild(Bot):
        def call(self, turn):
            if turn.auction.last_bid is None:
                return Call.parse("7NT" if turn.action_number == 0 else "1C")
            return Call.parse(answer) if Call.REDOUBLE in turn.legal_calls else Call.PASS

    class Doubler(Bot):
        def call(self, turn):
            return Call.DOUBLE if Call.DOUBLE in turn.legal_calls and turn.auction.last_bid.level == 7 else Call.PASS

    run = api.match(Wild, Doubler, count=1, seed="s", bidding_only=True, progress=False)
    [cost] = api.explain(run, progress=False).costliest.Wild
    assert (cost.room, cost.kind, cost.made) == ("open", kind, made)


def test_at_one_table_each_bot_answers_for_its_own_cards():
    run = api.play(north=Rival, east=Rival, south=LowLeader, west=Rival, count=2, seed="s", progress=False)
    found = api.explain(run, progress=False)
    assert (found.matches[0].home, found.matches[0].away) == ("Rival & LowLeader", "Rival")
    assert {cost.seat for cost in found.costliest.LowLeader} == {"S"}
    assert all(f"--as {name} " in cost.replay for name, costs in found.costliest.items() for cost in costs)
    assert api.explain(run, bot="LowLeader", progress=False).bot.margin == found.matches[0].margin != 0


def test_stored_runs_of_every_format_are_explained(tmp_path):
    import shutil

    for name in ("teams", "single"):
        shutil.copytree(ROOT / "tests/fixtures/version-1" / name, name)
    own = json.loads(cli("explain", "teams", "--bot", "beginner", "--json").stdout)
    signs = [1 if match["home"] == "beginner" else -1 for match in own["matches"]]
    assert len(signs) == 2 and own["bot"]["margin"] == sum(
        s * m["margin"] for s, m in zip(signs, own["matches"], strict=True)
    )
    assert "The costliest boards of" in str(api.explain("teams"))
    [table] = api.explain("single").matches
    assert "parts" not in table and all(
        set(tricks) == {"lead", "declarer", "defence"} for tricks in table.tricks_given_away.values()
    )
    with pytest.raises(api.Error, match="Did you mean 'beginner'"):
        api.explain("teams", bot="beginer")


class OnlyNotrump(Bot):
    """It seldom declares, and plays its highest card."""

    def call(self, turn):
        notrump = Call.parse("1NT")
        return notrump if 15 <= turn.hand.high_card_points <= 17 and notrump in turn.legal_calls else Call.PASS

    def play(self, turn):
        return max(turn.legal_cards, key=lambda card: card.rank)


@pytest.mark.slow
def test_seldom_declaring_does_not_make_one_card_player_better_than_itself():
    run = api.match(OnlyNotrump, Rival, cards={"OnlyNotrump": Rival}, count=32, seed="p", progress=False)
    found = api.explain(run, progress=False)
    [match] = found.matches
    assert match.parts.declarer.interval[0] > 0
    assert [part.better for part in match.play.values()] == [None] * 3
    declared = [deal.players[deal.declarer] for deal in run.deals() if deal.contract]
    assert match.play.declarer.home.contracts == match.play.lead.away.contracts == declared.count("OnlyNotrump")
    assert {name: part.away.tricks for name, part in match.play.items()} == match.tricks_given_away.Rival
    assert str(found).index("Tricks given away per contract") < str(found).index("bidding")
    assert f"{match.parts.declarer.total:+}" not in str(found).partition("bidding, by")[0]


@pytest.mark.slow
def test_a_crude_card_player_is_found_worse():
    run = api.match(Rival, Intermediate, cards={"Rival": OnlyNotrump}, count=8, seed="p", progress=False)
    play = api.explain(run, progress=False).matches[0].play
    assert play.declarer.better == "Intermediate" and play.declarer.compared == play.declarer.home.contracts


def test_a_board_that_is_played_again_counts_once():
    def explained(cycles):
        options = {"count": 6, "seed": "again", "same_deals": True, "bidding_only": True, "progress": False}
        run = api.tournament([OnlyNotrump, Rival], cycles=cycles, **options)
        return api.explain(run, bot="OnlyNotrump", progress=False)

    once, repeated = explained(1), explained(4)
    assert repeated.bot.parts.bidding.interval == pytest.approx(once.bot.parts.bidding.interval)
    assert repeated.bot.parts.bidding.total == repeated.bot.margin == 4 * once.bot.margin != 0
    assert [cost.board for cost in repeated.costliest.OnlyNotrump] == [c.board for c in once.costliest.OnlyNotrump]
