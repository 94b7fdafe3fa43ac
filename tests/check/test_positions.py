"""Each named position is the one that its name promises."""

from harness.check.cases import all_cases
from harness.check.findings import RULES
from harness.check.positions import named_positions
from harness.protocol import LONGEST_EXPLANATION
from harness.rules import Call, Seat, Side, Vulnerability
from tests.support import ROOT

POSITIONS = {name: position for name, (_, position) in named_positions().items()}


def hand(name):
    return POSITIONS[name].board.deal[POSITIONS[name].chooser]


def other_calls(name):
    return [str(call) for call in POSITIONS[name].auction.legal_calls if not call.is_bid]


def test_every_position_leaves_a_decision():
    for name, position in POSITIONS.items():
        assert position.play.legal_cards if position.play else position.auction.legal_calls, name


def test_the_auctions():
    assert [POSITIONS[f"dealer-{seat}".lower()].chooser for seat in Seat] == list(Seat)
    assert other_calls("after-a-double") == ["Pass", "XX"]
    for name in ("after-a-redouble", "partners-bid", "partners-double", "partners-redouble"):
        assert other_calls(name) == ["Pass"]
    assert POSITIONS["over-7nt"].auction.legal_calls == (Call.PASS, Call.DOUBLE)
    assert POSITIONS["over-partners-7nt"].auction.legal_calls == (Call.PASS,)
    for name, length in (("pass-out-seat", 4), ("longest-auction", 319)):
        auction = POSITIONS[name].auction
        auction.add(Call.PASS)
        assert (auction.is_over, len(auction)) == (True, length)


def test_the_freak_hands():
    assert hand("thirteen-spades").shape == (13, 0, 0, 0)
    assert [hand(name).high_card_points for name in ("no-points", "37-points")] == [0, 37]


def test_the_explanations_are_the_opponents_and_within_the_limit():
    position = POSITIONS["explanations"]
    assert {position.board.dealer.after(place).side for place in position.explanations} == {Side.NORTH_SOUTH}
    assert position.chooser.side is Side.EAST_WEST
    assert max(len(text.encode()) for text in position.explanations.values()) <= LONGEST_EXPLANATION


def test_the_scores():
    assert {position.board.vulnerability for position in POSITIONS.values()} == set(Vulnerability)
    for side in Side:
        states = [position.rubber[side] for position in POSITIONS.values() if position.rubber]
        assert {(state.games, state.part_score > 0) for state in states} == {
            (0, False),
            (0, True),
            (1, False),
            (1, True),
        }


def test_the_play():
    def facts(name):
        play = POSITIONS[name].play
        led = play.trick.suit_led
        move = "lead" if led is None else "follow" if play.hand(play.turn)[led] else "void"
        return "dummy" if play.turn is play.contract.dummy else "own", move

    assert POSITIONS["opening-lead"].play.cards == ()
    assert facts("play-for-dummy") == ("dummy", "follow")
    assert facts("lead-from-dummy") == facts("last-trick") == ("dummy", "lead")
    assert facts("void-in-dummy") == ("dummy", "void")
    assert facts("void") == facts("void-with-trumps") == ("own", "void")
    assert facts("follow-suit") == facts("declarer-follows-suit") == facts("one-legal-card") == ("own", "follow")
    assert [len(POSITIONS[name].cards) for name in ("last-trick", "last-card")] == [48, 51]


def test_the_manual_names_every_case_and_rule():
    manual = (ROOT / "docs/reference/check.md").read_text(encoding="utf-8")
    names = [case.name for case in all_cases()]
    assert len(set(names)) == len(names)
    assert [name for name in [*names, *RULES] if f"`{name}`" not in manual] == []
