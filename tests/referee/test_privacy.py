"""A seat's stream holds nothing that the seat may not see."""

import asyncio
import random
from collections import defaultdict
from types import SimpleNamespace

import pytest

from harness import api
from harness.config.options import Settings
from harness.protocol import bot_pb2 as pb
from harness.referee.match import FaultCount, MatchDirector
from harness.referee.player import Player
from harness.referee.room import Room
from harness.rules import Auction, Deal, Format, Hand, IllegalCard, Play, Seat, Vulnerability
from harness.rules.dealing import Board, Dealing
from harness.rules.formats import UnitScore
from harness.runs.lines import OPEN, Pairing
from tests import support
from tests.support import PUPPET, log_lines


def random_script(rng, number):
    """A board, with the calls and cards to be made on it."""
    deal = Dealing(Format.TEAMS, "privacy", 1).shuffle(rng.getrandbits(30), 1)
    auction = Auction(rng.choice(list(Seat)))
    while not auction.is_over:
        auction.add(rng.choice(auction.legal_calls[: rng.choice((1, 4))]))
    play = auction.contract and Play(deal, auction.contract)
    while play and not play.is_over:
        play.add(rng.choice(play.legal_cards))
    return Board(number, auction.dealer, Vulnerability.NONE, deal), auction, play.cards if play else ()


def disguise(rng, script, seat, steps):
    """The script on another deal that, for its first `steps` actions, differs only in what the seat cannot see."""
    board, auction, cards = script
    made = cards[: max(0, steps - len(auction))]
    hidden = [each for each in Seat if each is not seat and not (made and each is auction.contract.dummy)]
    deal = board.deal
    for _ in range(25):
        hands = {each: set(deal[each]) for each in Seat}
        one, other = rng.sample(hidden, 2)
        if not (hands[one] - set(made) and hands[other] - set(made)):
            continue
        swapped = {rng.choice(sorted(hands[each] - set(made))) for each in (one, other)}
        changed = Deal(*(Hand(hands[each] ^ swapped if each in (one, other) else hands[each]) for each in Seat))
        try:
            if made:
                Play(changed, auction.contract, made)
            deal = changed
        except IllegalCard:
            pass
    return Board(board.number, board.dealer, board.vulnerability, deal), auction, cards


class ScriptedLink:
    """Answers from the scripts after a random delay, and keeps every byte that it is sent."""

    failure, waited = None, 0.0

    def __init__(self, scripts, meaning=None):
        self.scripts, self.meaning, self.stream, self.rng = scripts, meaning, [], random.Random()

    async def ask(self, data, limit, tick):
        self.stream.append(data)
        for _ in range(self.rng.randrange(3)):
            await asyncio.sleep(0)
        actions = []
        for turn in pb.PlayRequest.FromString(data).turns.turns:
            _, auction, cards = self.scripts[turn.view.board - 1]
            if turn.legal_calls:
                call = auction.calls[len(turn.view.auction)].index + 1
                actions.append(
                    pb.Action(call=call, explanation="" if self.meaning else "natural", meaning=self.meaning)
                )
            else:
                actions.append(pb.Action(card=cards[len(turn.view.played)].index + 1))
        return pb.PlayResponse(actions=pb.Actions(actions=actions)).SerializeToString()


async def streams(scripts, steps, subscription, meanings=None):
    links, seats, settings = [ScriptedLink(scripts, meanings and meanings.get(seat)) for seat in Seat], [], Settings()
    for seat, link in zip(Seat, links, strict=True):
        ready = pb.Ready(max_tables=64, subscription=subscription)
        connection = SimpleNamespace(link=link, ready=ready)
        player = Player(seat, settings, lambda _, connection=connection: asyncio.sleep(0, connection))
        await player.sit_down()
        seats.append((player, player))
    dealing = Dealing(Format.TEAMS, "privacy", 1, {board.number: board for board, _, _ in scripts})
    room, faults = Room(seats, settings), FaultCount(0, (0, 0))
    scores = {unit: UnitScore(Format.TEAMS) for unit in dealing.given}
    room.begin(MatchDirector(OPEN, Pairing(1, 1, ("a",) * 4), settings, dealing, scores, faults, lambda _: None))
    for _ in range(steps):
        await room.step()
    assert faults.last_unit is None
    return {seat: link.stream for seat, link in zip(Seat, links, strict=True)}


@pytest.mark.parametrize(("tables", "trials", "slack"), [(1, 100, 0), (12, 16, 0), (12, 16, 1e9)])
def test_changing_hidden_cards_changes_no_byte(monkeypatch, tables, trials, slack):
    # With slack the seats are asked one at a time, and without it all at once.
    monkeypatch.setattr("harness.referee.room._QUICK_START", slack)
    rng, others_differed = random.Random(tables), 0
    for trial in range(trials):
        seat, steps = Seat.NORTH.after(trial), rng.randrange(1, 50)
        subscription = rng.choice(pb.Subscription.values())
        scripts = [random_script(rng, number) for number in range(1, tables + 1)]
        disguised = [disguise(rng, script, seat, steps) for script in scripts]
        real, other = (asyncio.run(streams(each, steps, subscription)) for each in (scripts, disguised))
        assert real[seat] == other[seat]
        others_differed += real != other
    assert others_differed > 0.8 * trials


@pytest.mark.parametrize("seat", Seat)
def test_changing_a_meaning_changes_no_byte_that_partner_is_sent(seat):
    rng = random.Random(seat.index)
    scripts = [random_script(rng, number) for number in range(1, 5)]
    weak, strong = (
        asyncio.run(streams(scripts, 80, pb.SUBSCRIPTION_EVERY_ACTION, {seat: pb.Meaning(points=points)}))
        for points in (pb.Range(least=0, most=5), pb.Range(least=20, most=22))
    )
    assert [each for each in Seat if weak[each] != strong[each]] == [
        each for each in Seat if each.side is not seat.side
    ]


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """The log of a match between recording bots, and what each of their processes was sent."""
    folder = tmp_path_factory.mktemp("recorded")
    (folder / "heard").mkdir()
    shared = {"record": folder / "heard", "explain": "said", "note": "private"}
    options = {"all": {"subscription": 2, **shared}, "ends": {"subscription": 1, "tables": 5, **shared}}
    run = api.match(("all", PUPPET), ("ends", PUPPET), options=options, count=12, jobs=1, out=folder / "run")
    return log_lines(run), support.recorded(folder / "heard")


def views(request):
    return [each.view for each in (*request.turns.turns, *request.updates.updates)]


@pytest.mark.xdist_group("recorded")
def test_a_recording_bot_sees_only_its_own_cards_and_dummy_after_the_lead(recorded):
    (header, *lines), heard = recorded
    deals = [line for line in lines if line["type"] == "deal"]
    assert len({(stream[0].hello.team, stream[0].hello.seat) for stream in heard}) == len(heard) == 8
    as_dummy = explained = 0
    for first, *requests in heard:
        seat = Seat.NORTH.after(first.hello.seat - 1)
        mine = {deal["board"]: deal for deal in deals if deal["players"][seat.value] == first.hello.team}
        for request in (first, *requests):
            assert header["seed"].encode() not in request.SerializeToString()
        for view in (view for request in requests for view in views(request)):
            deal = mine[view.board]
            hands, dummy = Deal.parse(deal["deal"]), Seat(deal["declarer"]).partner
            left = {each: [c.index + 1 for c in hands[each] if c.index + 1 not in view.played] for each in Seat}
            assert (view.seat, view.hand) == (first.hello.seat, left[seat])
            assert view.dummy == (left[dummy] if view.played else [])
            assert b"private" not in view.SerializeToString()
            speakers = [int(explanation.text.split()[0]) for explanation in view.explanations]
            assert all(speaker % 2 != view.seat % 2 for speaker in speakers)
            assert len(speakers) == sum((view.dealer + place - view.seat) % 2 for place in range(len(view.auction)))
            as_dummy += dummy is seat and bool(view.played)
            explained += len(speakers)
    assert as_dummy and explained
    assert all(len(deal["notes"]) == len(deal["auction"]) + 52 for deal in deals)


@pytest.mark.xdist_group("recorded")
def test_subscriptions_tables_and_batches(recorded):
    lines, heard = recorded
    deals = [line for line in lines if line["type"] == "deal"]
    for first, *requests in heard:
        hello, steps, open_deals, most = first.hello, defaultdict(list), set(), 0
        assert (hello.opponents, hello.options["note"]) == ({"all": "ends", "ends": "all"}[hello.team], "private")
        mine = {deal["board"]: deal for deal in deals if deal["players"]["?NESW"[hello.seat]] == hello.team}
        for request in requests:
            open_deals |= {view.deal_id for view in views(request)}
            most = max(most, len(open_deals))
            for turn in request.turns.turns if hello.team == "all" else ():
                assert steps[turn.view.deal_id][-1] == len(turn.view.auction) + len(turn.view.played)
            for update in request.updates.updates:
                steps[update.view.deal_id].append(len(update.view.auction) + len(update.view.played))
                if update.HasField("outcome"):
                    open_deals.remove(update.view.deal_id)
                    assert update.outcome.score_north_south == mine[update.view.board]["score_ns"]
        assert (most, open_deals) == (5, set())
        assert max(len(request.turns.turns) for request in requests) > 1
        # The puppets' auction is always two bids and three passes.
        assert steps == {deal_id: list(range(58)) if hello.team == "all" else [57] for deal_id in range(1, 13)}
