"""`replay FILE` and `api.read`: a file's records as positions."""

import json
import os
import re
from random import Random

import pytest

from harness import api
from harness.rules import Call, Card, Hand, Play, Seat
from harness.sdk import Bot
from harness.solver import tricks_after_each_card
from tests.formats.samples import AUCTION, DEAL, HANDS, LIN, OTHER_DEAL, PBN, PLAYED, edited, saved
from tests.support import ROOT, command, corpus, write_bot

VIEWER = "https://www.bridgebase.com/tools/handviewer.html?"


class First(Bot):
    """Passes, and plays its lowest card."""

    def call(self, turn):
        return Call.PASS

    def play(self, turn):
        return turn.legal_cards[0]


def replay(path, as_=None, bot=First, **options):
    return api.replay(path, as_, bot=bot, progress=False, **options)


def seen(turn):
    """All that a turn shows, but for the id of its deal."""
    names = "seat board vulnerability hand auction dummy played explanations seed legal_calls legal_cards"
    return [str(getattr(turn, name)) for name in names.split()]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    return api.match("beginner", "random", count=3, seed="records", out=out, progress=False)


@pytest.mark.parametrize("to", ["pbn", "lin"])
def test_an_export_gives_the_turns_of_its_run(run, tmp_path, to):
    api.export(run, to, path := tmp_path / "export", progress=False)
    for read, played in zip(api.read(path), run.deals(), strict=True):
        for name in ("board", "room", "players", "dealer", "deal", "contract", "play", "tricks", "score_ns"):
            assert getattr(read, name) == getattr(played, name)
        assert read.auction.calls == played.auction.calls
        assert [(seen(turn), made) for turn, made in read.turns()] == [
            (seen(turn), made) for turn, made in played.turns()
        ]


@pytest.mark.parametrize(("to", "robot"), [("pbn", "random"), ("lin", "beginner")])
def test_a_house_robot_agrees_with_its_own_export(run, tmp_path, to, robot):
    api.export(run, to, path := tmp_path / "export", progress=False)
    found = replay(path, robot, robot, gate=True, board=1)
    assert found.passed and found.decisions == replay(run, robot, None, board=1).decisions > 0
    for part in (found.lead, found.declarer, found.defence):
        assert (part.same, part.tricks) == (part.decisions, part.recorded_tricks)


@pytest.mark.slow
@pytest.mark.parametrize("robot", ["intermediate", "master"])
def test_the_stronger_robots_agree_with_their_exported_calls(tmp_path, robot):
    run = api.match(robot, "beginner", count=2, seed=1, bidding_only=True, out=tmp_path / "run", progress=False)
    for to in ("pbn", "lin"):
        api.export(run, to, tmp_path / to, progress=False)
        assert replay(tmp_path / to, robot, robot, gate=True, room="open").passed


def test_the_figures_count_real_choices_and_tricks(tmp_path):
    found = replay(saved(tmp_path, PBN))
    [record] = api.read(tmp_path / "records.txt")
    assert (found.decisions, found.records, found.skipped) == (24, 1, 0)
    assert found.calls == {"decisions": 12, "same": AUCTION.count("Pass")}
    # By another of the solver's calls: declarer's tricks before and after each card.
    wanted = {part: dict.fromkeys(found.lead, 0) for part in ("lead", "declarer", "defence")}
    play, cards = Play(record.deal, record.contract), [*map(Card.parse, PLAYED.split())]
    for place, card in enumerate(cards):
        part = wanted["lead" if not place else "declarer" if play.turn in (Seat.WEST, Seat.EAST) else "defence"]
        if len(play.legal_cards) > 1:
            part["decisions"] += 1
            part["same"] += card is play.legal_cards[0]
            for key, chosen in (("tricks", play.legal_cards[0]), ("recorded_tricks", card)):
                *_, before, after = tricks_after_each_card(record.deal, record.contract, [*cards[:place], chosen])
                part[key] += abs(before - after)
        play.add(card)
    assert {part: found[part] for part in wanted} == wanted
    assert sum(part["tricks"] for part in wanted.values()) > 0


@pytest.mark.parametrize(
    ("name", "seats"), [("ZOË", "W"), ("Reds", "NS"), ("blues", "EW"), ("S", "S"), ("ew", "EW"), ("south", "S")]
)
def test_as_takes_a_player_a_team_or_a_seat(tmp_path, name, seats):
    class Wrong(First):
        def call(self, turn):
            return Call.parse("7NT")

    changed = replay(saved(tmp_path, LIN), name, Wrong, bidding_only=True).changed
    assert {each.seat for each in changed} == set(seats)


def test_a_team_changes_seats_in_the_closed_room(tmp_path):
    found = replay(saved(tmp_path, edited(LIN, "qx|o7", "qx|c7", "4HWx-1,", ",4HWx-1")), "Reds", bidding_only=True)
    assert [each.was for each in found.changed] == ["2H", "3H", "4H"]


PROBLEMS = f"""\
[Dealer "S"] [Deal "S:AQxxx.Kxx.xxx.xx - - -"] [Auction "S"] Pass

[Deal "S:AKxxxx.KQx.xx.xx - - -"] [Auction "N"] Pass Pass 1S

[Deal "W:xxx.xxx.xxx.KJxx - - -"] [Auction "S"] 1NT Pass 3NT AP [Play "W"] CX

[Deal "S:{HANDS[2]} - - -"] [Auction "N"] 1D
"""


def test_a_file_of_problems_is_a_test_suite(tmp_path):
    path = saved(tmp_path, PROBLEMS)
    done = command("replay", path, "--bot", write_first(tmp_path), "--last", "--gate", "--json", status=1)
    found = json.loads(done.stdout)
    assert [(each["line"], each["was"], each["now"]) for each in found["changed"]] == [(3, "1S", "Pass")]
    assert (found["decisions"], found["skipped"], found["passed"]) == (3, 1, False)
    assert found["lead"] == {"decisions": 1, "same": 1, "tricks": 0, "recorded_tricks": 0}
    assert "line 7: skipped board 4: North's cards are unknown" in done.stderr
    text = command("replay", path, "--bot", "beginner", "--last", "--gate", "--board", 2).stdout
    assert "♠ AK5432" in text and "Now: 1♠" in text and "--gate passed" in text


def write_first(folder):
    source = """
        class First(Bot):
            def call(self, turn): return Call.PASS
            def play(self, turn): return turn.legal_cards[0]
    """
    return write_bot(folder / "first.py", source)


def test_the_manuals_problems(tmp_path):
    problems = re.search(r"```\n(\{ A bidding.*?)```", (ROOT / "docs/reference/explain.md").read_text(), re.DOTALL)[1]
    found = replay(saved(tmp_path, problems), last=True)
    assert (found.calls, found.lead.same, found.skipped) == ({"decisions": 1, "same": 0}, 1, 0)


@pytest.mark.parametrize(("lead", "is_same"), [("cx", True), ("c7", True), ("cj", False), ("dx", False)])
def test_low_cards_written_as_x_are_alike(tmp_path, lead, is_same):
    path = saved(tmp_path, f"{VIEWER}w=sxxxhxxxdxxxckjxx&d=s&a=1np3nppp&p={lead}")
    assert replay(path, last=True, gate=True).passed is is_same


def test_a_record_of_the_play_alone(tmp_path):
    [record] = api.read(saved(tmp_path, f"{VIEWER}n=skqthq2dat865c953&a=-4hxw&p=sk"))
    [(turn, made)] = record.turns()
    assert (str(turn.contract), turn.contract.declarer, turn.seat, str(made)) == ("4HX", Seat.WEST, Seat.NORTH, "SK")


def test_hiding_cards_that_a_seat_cannot_see_changes_none_of_its_turns(run, tmp_path):
    chance = Random(1)
    for played in (deal for deal in run.deals() if deal.contract):
        for seat in set(Seat) - {played.contract.dummy}:
            cards = played.play[: chance.choice([52, chance.randrange(1, 52)])]
            start = f"{VIEWER}b=1&d={played.dealer}&a={''.join(map(str, played.auction.calls))}&p={''.join(cards)}"
            links = [
                start + "".join(f"&{each.value}={lin_hand(played.deal[each])}" for each in shown)
                for shown in (Seat, (seat, played.contract.dummy))
            ]
            whole, partial = (
                [(seen(turn), made) for turn, made in record.turns() if turn.seat is seat]
                for record in api.read(saved(tmp_path, "\n".join(links)))
            )
            assert partial == whole != []


def lin_hand(hand: Hand):
    return "".join(suit + ranks for suit, ranks in zip("shdc", str(hand).split("."), strict=True))


def test_a_defender_who_cannot_see_dummy_is_asked_only_for_the_lead(tmp_path):
    [record] = api.read(saved(tmp_path, edited(PBN, DEAL, f"N:{HANDS[0]} - - -")))
    assert [str(made) for _, made in record.turns()] == ["1D", "Pass", "X", "SK"]


def test_no_process_meets_the_same_cards_twice(tmp_path):
    class Forgetful(First):
        def start(self):
            self.met = set()

        def call(self, turn):
            assert (turn.hand, turn.action_number) not in self.met
            self.met.add((turn.hand, turn.action_number))
            return Call.PASS

    found = replay(saved(tmp_path, "\n".join([PBN] * 3)), bot=Forgetful, bidding_only=True)
    assert (found.decisions, found.faults) == (36, [])


def test_a_fault_is_no_agreement(tmp_path):
    found = replay(saved(tmp_path, PROBLEMS), bot=type("Empty", (Bot,), {}), last=True, board=1, gate=True)
    assert (found.calls, found.changed, found.passed) == ({"decisions": 1, "same": 0}, [], False)


def test_a_faulty_play_gives_the_decisions_before_the_fault(tmp_path):
    path = saved(tmp_path, edited(PBN, "H2 HA H6 H3", "D5 HA H6 H3"))
    [record] = api.read(path)
    assert len(list(record.turns())) == 12 + 5 and "hearts were led" in record.problems[0]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (PBN, {"bot": None}, "Give one with --bot"),
        (PBN, {"as_": "Zoe"}, "no player or team of that name.*Zoë"),
        (PBN, {"board": 8}, "no decision to replay with --board 8"),
        (PBN, {"match": 1}, "--match is for a run"),
        (f"{DEAL}\n{OTHER_DEAL}", {}, "it has no calls or cards"),
        (edited(PBN, "3H", "1C"), {}, "skipped board 7: call 6"),
        (edited(PBN, '[Declarer "W"]', '[Declarer "N"]'), {}, "the declarer is recorded as North"),
        (edited(PBN, "H2 HA", "D5 HA"), {"last": True}, "comes after one that is unknown or illegal"),
        (edited(PBN, DEAL, "N:AKxx.Qxx.xxx.xx - - -"), {}, "North has 12 cards, not 13"),
        (edited(PBN, DEAL, "N:xxxxxxx.xx.xx.xx xxxxxxx.xx.xx.xx - -", "SK S2", "- -"), {}, "more than 13 spades"),
        ("a letter", {}, "has no deal"),
    ],
    ids=range(11),
)
def test_bad_input_is_refused_before_a_bot_starts(tmp_path, text, options, words):
    with pytest.raises(api.Error, match=words):
        replay(saved(tmp_path, text), **{"bot": "cmd:" + os.devnull} | options)


def test_read_refuses_a_missing_file_at_once_and_reads_plain_deals(tmp_path):
    with pytest.raises(api.Error, match="Cannot read"):
        api.read(tmp_path / "absent.pbn")
    first, second = api.read(saved(tmp_path, f"{DEAL}\n{OTHER_DEAL}"))
    assert (second.board, second.dealer, second.vulnerability, list(second.turns())) == (2, "E", "NS", [])
    assert json.loads(json.dumps(first.to_json()))["deal"] == DEAL


def test_every_action_of_a_real_match_is_a_turn():
    records = list(api.read(corpus("camrose-ben-v-wbridge5.pbn")))
    assert len(records) == 320
    for record in records[::8]:
        assert [str(made) for _, made in record.turns()] == [*map(str, record.auction.calls), *record.play]
