"""Views are joined from bytes, so they are held here to messages that the library builds."""

import random

from harness.protocol import bot_pb2 as pb
from harness.referee import view
from harness.referee.table import Table
from harness.rules import Call, Format, Rubber, RubberSide, Seat, Vulnerability
from harness.rules.dealing import Board, Dealing


def seat_name(seat):
    return f"SEAT_{seat.name}"


def cards(listed):
    return [f"CARD_{card}" for card in listed]


def calls(listed):
    return [{"Pass": "CALL_PASS", "X": "CALL_DOUBLE", "XX": "CALL_REDOUBLE"}.get(str(c), f"CALL_{c}") for c in listed]


def expected_view(table, seat):
    play, contract, callers = table.play, table.contract, [caller for caller, _ in table.auction]
    message = pb.View(
        deal_id=table.deal_id,
        board=table.board.number,
        seat=seat_name(seat),
        dealer=seat_name(table.board.dealer),
        vulnerability=f"VULNERABILITY_{table.board.vulnerability.name}",
        hand=cards(play.hand(seat) if play else table.board.deal[seat]),
        auction=calls(table.auction.calls),
        explanations=[
            pb.Explanation(call_index=place, text=text)
            for place, text in table.explanations.items()
            if callers[place].side is not seat.side
        ],
        seed=table.seeds[seat.index],
    )
    if contract:
        names = {"strain": f"STRAIN_{contract.strain.name}", "doubling": f"DOUBLING_{contract.doubling.name}"}
        message.contract.CopyFrom(pb.Contract(level=contract.level, declarer=seat_name(contract.declarer), **names))
    if play and play.cards:
        played = pb.View(
            dummy=cards(play.hand(contract.dummy)),
            played=cards(play.cards),
            played_by=[seat_name(owner) for trick in (*play.tricks, play.trick) for owner, _ in trick],
            declarer_tricks=play.declarer_tricks,
            defender_tricks=play.defender_tricks,
        )
        message.MergeFrom(played)
    if table.rubber:
        ours, theirs = pb.RubberSide(games=1, total=900), pb.RubberSide(part_score=40, total=40)
        message.rubber.CopyFrom(pb.Rubber(north_south=ours, east_west=theirs))
    return message


def check(table):
    for seat in Seat:
        assert pb.View.FromString(view.view(table, seat)) == expected_view(table, seat)
    if not table.is_over:
        turn = pb.Turn(view=expected_view(table, table.chooser), acting=seat_name(table.acting))
        if table.play:
            turn.MergeFrom(pb.Turn(legal_cards=cards(table.play.legal_cards)))
        else:
            turn.MergeFrom(pb.Turn(legal_calls=calls(table.auction.legal_calls)))
        sent = view.request(pb.PlayRequest.TURNS_FIELD_NUMBER, [view.turn(table)] * 2)
        assert pb.PlayRequest.FromString(sent) == pb.PlayRequest(turns=pb.Turns(turns=[turn] * 2))


def random_table(rng):
    deal = Dealing(Format.TEAMS, "views", 1).shuffle(rng.getrandbits(20), 1)
    board = Board(rng.choice((0, 1, 200, 9_999_999)), rng.choice(list(Seat)), rng.choice(list(Vulnerability)), deal)
    rubber = rng.choice((None, Rubber(RubberSide(1, 0, 900), RubberSide(0, 40, 40))))
    return Table(board, rng.choice((1, 128, 70_000)), tuple(rng.getrandbits(32) for _ in Seat), rubber)


def test_every_view_of_random_deals():
    rng = random.Random(1)
    for _ in range(30):
        table = random_table(rng)
        while not table.is_over:
            check(table)
            if table.play:
                table.play_card(rng.choice(table.play.legal_cards))
            else:
                call = rng.choice(table.auction.legal_calls[: rng.choice((1, 4))])
                table.call(call, rng.choice(("", "forcing", "♠" * 66)))
        check(table)


def test_the_longest_auction():
    table = random_table(random.Random(2))
    for word in ("P P P" + " bid P P X P P XX P P" * 35 + " P").split():
        table.call(next(c for c in table.auction.legal_calls if c.is_bid) if word == "bid" else Call.parse(word), "é")
    table.make(table.default_choice)
    assert len(table.auction) == 319
    check(table)


def test_a_pass_out_has_an_outcome_of_nothing():
    table = random_table(random.Random(3))
    sent = [view.update(table, Seat.EAST, *news) for news in ((), (0,), (-50, "late"))]
    request = pb.PlayRequest.FromString(view.request(pb.PlayRequest.UPDATES_FIELD_NUMBER, sent))
    in_play, passed_out, lost = request.updates.updates
    assert not in_play.HasField("outcome")
    assert passed_out.HasField("outcome")
    assert lost == pb.Update(
        view=expected_view(table, Seat.EAST), outcome=pb.Outcome(score_north_south=-50), fault="late"
    )
