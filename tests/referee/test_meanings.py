"""A meaning's way from a bot to its opponents and the log."""

from harness import api
from harness.protocol import bot_pb2 as pb
from harness.referee.judge import Action as JudgedAction
from harness.rules import Call
from harness.sdk import Action, Meaning
from tests.bots.classes import Meek
from tests.support import counted_deals

NOTRUMP = Meaning(points=(15, 17), spades=(2, 5), forcing=True)


def opener(meaning, text=""):
    class Opener(Meek):
        def call(self, turn):
            return Call.PASS if turn.auction.last_bid else Action(Call.parse("1NT"), text, meaning=meaning)

    return "opener", Opener


class Listener(Meek):
    def call(self, turn):
        return Action(Call.PASS, note=repr((turn.explanations, turn.meanings)))


def test_a_meaning_reaches_the_opponents_in_words_too_and_replays(tmp_path):
    run = api.match(opener(NOTRUMP), Listener, count=1, out=tmp_path, progress=False)
    heard = ({0: "15-17 HCP, 2-5 spades, forcing"}, {0: NOTRUMP})
    deal = next(deal for deal in run.deals() if deal.room == "open")
    assert deal.meanings == [{"action": 0, "points": [15, 17], "spades": [2, 5], "forcing": True}]
    assert deal.notes[0].text == repr(heard)
    turns = [(turn.explanations, turn.meanings) for turn, _ in deal.turns()]
    assert turns[1:4] == [heard, ({}, {}), heard]
    assert api.verify(tmp_path).ok


def test_an_impossible_range_is_dropped_with_one_warning_and_the_call_stands(tmp_path, capsys):
    api.match(opener(Meaning(points=(17, 15), hearts=(-3, -1), clubs=(2, 40)), "Mine"), Listener, count=2, out=tmp_path)
    assert capsys.readouterr().err.count("this was dropped: 17 to 15 points") == 1
    for deal in counted_deals(tmp_path):
        place = deal["auction"].index("1NT")
        assert deal["meanings"] == [{"action": place, "clubs": [2, 13]}] and deal["faults"] == []
        assert deal["explanations"] == [{"action": place, "text": "Mine"}]
        assert [warning["action"] for warning in deal["warnings"]] == [place]


def test_the_log_of_bots_that_give_no_meanings_has_no_new_key(tmp_path):
    api.match(opener(Meaning(), "15-17"), Listener, count=1, out=tmp_path, progress=False)
    assert [{"meanings", "warnings"} & deal.keys() for deal in counted_deals(tmp_path)] == [set(), set()]


def test_unknown_fields_of_a_meaning_are_not_kept():
    padded = pb.Meaning.FromString(pb.Meaning(forcing=True).SerializeToString() + b"\x7a\x03abc")
    plain = pb.Meaning(forcing=True)
    first, second = (JudgedAction.of(pb.Action(call=pb.CALL_1C, meaning=each)).move for each in (padded, plain))
    # The very same object, so the cache holds one entry for both, without the padding.
    assert first.meaning is second.meaning and first.meaning == Meaning(forcing=True)
