"""The adapter in this process, with the referee's own table and views, and a real scripted client."""

import random
import time

import pytest

from harness.bots.bluechip import control, session
from harness.bots.bluechip.adapter import Adapter
from harness.bots.bluechip.switches import Switches
from harness.protocol import bot_pb2 as pb
from harness.protocol import codes
from harness.referee import judge, view
from harness.referee.table import Move, Table
from harness.rules import Call, Deal, Seat, Vulnerability
from harness.rules.dealing import Board
from tests.bluechip.helpers import CLIENT, PLACES
from tests.support import processes_marked, wait_for

# The client sits South. It declares, defends on lead, is dummy, defends in third seat, and sees a pass-out.
STRONG = "N:T963.T6.KJ98.J82 J52.AJ8.Q7432.K7 AKQ.KQ2.AT65.Q95 874.97543..AT643"
WEAK = "N:AKQ.KQ2.AT65.Q95 J52.AJ8.Q7432.K7 874.97543..AT643 T963.T6.KJ98.J82"
DEALS = [
    (STRONG, "Pass Pass 1NT X XX Pass Pass Pass"),
    (WEAK, "Pass 1H Pass Pass Pass"),
    (WEAK, "1S Pass Pass Pass"),
    (WEAK, "Pass Pass Pass 2D Pass Pass Pass"),
    (WEAK, "Pass Pass Pass Pass"),
]
TURNS, UPDATES = pb.PlayRequest.TURNS_FIELD_NUMBER, pb.PlayRequest.UPDATES_FIELD_NUMBER
HELLO = pb.PlayRequest(
    hello=pb.Hello(seat=codes.SEAT_CODE[Seat.SOUTH], team="Us", opponents='Équipe "橋"')
).SerializeToString()


class Referee:
    def __init__(self, command, switches):
        self.adapter = Adapter(command, switches)
        self.greeting = self.adapter.answer(HELLO)
        self.restarts = 0

    def ask(self, kind, item):
        response = self.adapter.answer(view.request(kind, [item]))
        if response == control.NEEDS_CLIENT:
            self.restarts += 1
            self.adapter.answer(HELLO)
            return self.ask(kind, item)
        if response.startswith(control.CLIENT_LOST):
            raise ConnectionError(response.decode())
        return response

    def play(self, number, explanation="", plays_cards=True):
        """The table at the deal's end, and the details of its faults."""
        deal, calls = DEALS[number - 1]
        board = Board(number, Seat.NORTH, list(Vulnerability)[number % 4], Deal.parse(deal))
        table, faults, chance = Table(board, number, (0,) * 4, None, plays_cards), [], random.Random(number)
        while True:
            update = view.update(table, Seat.SOUTH, 0 if table.is_over else None, view.latest_fault(table, Seat.SOUTH))
            faults += filter(None, [judge.read_acknowledgement(self.ask(UPDATES, update))])
            if table.is_over:
                return table, faults
            if table.chooser is Seat.SOUTH:
                [action] = judge.read_actions(self.ask(TURNS, view.turn(table)), 1)
                if action.note:
                    table.notes[table.action_number] = action.note
                if isinstance(verdict := judge.check(table, action), Move):
                    table.make(*verdict)
                else:
                    faults.append(f"{verdict.kind}: {verdict.detail}")
                    table.faults.append(verdict)
                    table.make(table.default_choice)
            elif table.play:
                table.play_card(chance.choice(table.play.legal_cards))
            else:
                call = Call.parse([*calls.split()][table.action_number])
                table.call(call if call in table.auction.legal_calls else Call.PASS, explanation)


@pytest.fixture
def seat():
    referees = []

    def seat(*quirks, places=PLACES, wrapper=(), **switches):
        referees.append(Referee([*wrapper, *CLIENT, *places, *quirks], Switches(**switches)))
        return referees[-1]

    yield seat
    for referee in referees:
        referee.adapter.close()


def plays_its_own_cards(table):
    """Whether South's side of the table was the client's doing: no default, and its highest card each time."""
    again = Table(table.board, 0, (0,) * 4)
    for call in table.auction.calls:
        again.call(call)
    for card in table.play.cards if table.play else ():
        if again.chooser is Seat.SOUTH and card.rank < max(each.rank for each in again.play.legal_cards):
            return False
        again.play_card(card)
    return not table.notes


@pytest.mark.parametrize(
    ("quirks", "switches"),
    [
        pytest.param([], {}, id="strict forms, and a Timing line after a pass-out too, as BEN needs"),
        pytest.param(["version=18 BEN 0.8 default.conf", "after-card=. Forced"], {}, id="BEN's trailing text"),
        pytest.param(["no-timing"], {"timing": False}, id="bridge_env fails on Timing and on alerts"),
        pytest.param(["anypl", "shouts", "compass-dummy"], {}, id="WBridge5's ANYPL, case and spacing"),
        pytest.param(["asks-first"], {}, id="nothing is sent before it is asked for"),
        pytest.param(["suit-first", "ten", "says-dummy"], {}, id="other spellings of a card"),
        pytest.param(["lf", "pieces"], {}, id="bare line feeds, and lines in pieces"),
        pytest.param(["chatter"], {}, id="lines that are no part of the protocol"),
        pytest.param(["version=19"], {}, id="Bridge.Networking's version 19"),
    ],
)
def test_a_quirk_costs_nothing(seat, capfd, monkeypatch, quirks, switches):
    # So that a request which is not understood hangs the test, instead of being forgiven.
    monkeypatch.setattr(session, "PATIENCE", 1000)
    referee = seat(*quirks, **switches)
    for number, (_, calls) in enumerate(DEALS, 1):
        table, faults = referee.play(number, explanation="Natural")
        assert (faults, str(table.auction)) == ([], calls)
        assert plays_its_own_cards(table)
    referee.adapter.close()
    assert referee.restarts == 0
    assert "The session ended well" in capfd.readouterr().out


def test_a_client_keeps_its_own_team_name(seat, capfd):
    assert seat("anypl", places=(*PLACES[:2], "North", "WBridge5")).play(5)[1] == []
    assert '> Teams : N/S : "WBridge5" E/W : "Equipe ___"' in capfd.readouterr().out


@pytest.mark.parametrize("line", ["for teams", "for deal", "for cards", "East's bid", "for dummy", "card to trick 3"])
def test_a_ready_line_may_be_left_out(seat, monkeypatch, line):
    monkeypatch.setattr(session, "PATIENCE", 0.1)
    table, faults = seat(f"omit={line}").play(2)
    assert faults == []
    assert plays_its_own_cards(table)


def test_the_lead_can_be_held_back(seat):
    referee, began = seat(lead_pause=0.05), time.monotonic()
    table, _ = referee.play(1)
    leads = sum(trick.leader.side is Seat.SOUTH.side for trick in table.play.tricks)
    assert time.monotonic() - began >= 0.05 * leads > 0


@pytest.mark.parametrize(
    ("said", "relayed"),
    [
        ("5+ ♠, 12–14\r\nEnd of session", " Alert. 5+ S, 12-14 End of session"),
        ("Trèfle 橋\x1b[0m\u2028x", " Alert. Trefle ??[0m x"),
        (" \n", ""),
    ],
)
def test_alerts_come_from_opponents_alone_as_one_ascii_line(seat, capfd, said, relayed):
    assert seat("alerts", alerts=True).play(2, explanation=said)[1] == []
    sent = capfd.readouterr().out.splitlines()
    assert f"> East bids 1H{relayed}" in sent
    assert [line for line in sent if line.startswith("> North passes")] == ["> North passes"] * 2


@pytest.mark.parametrize(
    ("quirks", "explanation"),
    [
        (["after-call= Alert. 15–17 à"], "15–17 à"),
        (["after-call= Alert. 15–17 à", "encoding=cp1252"], "15–17 à"),
        (["after-call= Infos. Balanced."], "Balanced."),
        (["after-call= Alert."], "Alerted, with no explanation"),
        (["after-call=. thought 2 s"], None),
    ],
)
def test_a_clients_alert_becomes_an_explanation(seat, quirks, explanation):
    assert seat(*quirks).play(1)[0].explanations.get(2) == explanation


@pytest.mark.parametrize(
    ("quirk", "fault"),
    [
        ("revoke", "illegal: played"),
        ("call=South redoubles", "illegal: redoubled"),
        ("call=South bids 8NT", "error: It sent 'South bids 8NT', which names no call or card."),
        ("call=West passes", "error: It sent 'West passes' when it was South's turn."),
        ("call=South plays AS", "malformed: sent the card"),
        ("cards=South passes", "It sent 'South passes' out of turn."),
        ("omit=North plays", "error: It asked for East's card to trick 1, and had not played its own."),
    ],
)
def test_a_fault_is_the_deals_only_one_and_the_next_deal_has_a_fresh_client(seat, quirk, fault):
    referee = seat(quirk)
    table, faults = referee.play(1)
    assert len(faults) == 1 and faults[0].startswith(fault)
    assert table.notes or table.contract is None
    table, faults = referee.play(3)
    assert (faults, referee.restarts) == ([], 1)
    assert plays_its_own_cards(table)


@pytest.mark.parametrize(
    ("quirk", "what"),
    [
        ("card=exit", "exited with status 3|closed its connection"),
        ("call=abort_connection", "sent abort_connection"),
        ("call=" + "x" * 20_000, "sent a line of more than 8,192 bytes"),
        ("no-timing", "add timing = false"),
    ],
    ids=["exit", "abort", "long line", "Timing"],
)
def test_a_client_that_goes_has_crashed(seat, quirk, what):
    referee = seat(quirk)
    with pytest.raises(ConnectionError, match=what):
        referee.play(1)
        referee.play(2)


def test_without_the_play_a_client_is_restarted_after_each_contract_unless_it_skips_the_play(seat):
    for referee, restarts in [(seat(), 2), (seat("bids-only", skips_play=True), 0)]:
        for number in (1, 5, 2, 1):
            table, faults = referee.play(number, plays_cards=False)
            assert (faults, table.notes, str(table.auction)) == ([], {}, DEALS[number - 1][1])
        assert referee.restarts == restarts


def test_a_client_is_refused_another_seat_or_an_older_version(seat):
    assert b"asked for West, but port" in seat(places=(*PLACES[:2], "West", "x")).greeting
    assert b"asked for protocol version 17" in seat("version=17").greeting


def test_a_wrapper_is_stopped_with_its_children_after_a_fault(seat, monkeypatch, tmp_path):
    monkeypatch.setenv("MARK", str(tmp_path))
    referee = seat("revoke", wrapper=("sh", "-c", 'sleep 600 & "$@"; wait', "wrapper"))
    assert len(processes_marked(f"MARK={tmp_path}")) == 3
    assert referee.play(1)[1]
    wait_for(lambda: not processes_marked(f"MARK={tmp_path}"))
