"""Hints, the meanings of calls, and their French."""

import ast
import re

import pytest

from harness.bots.house import SYSTEMS as DECLARED
from harness.referee import view
from harness.referee.table import Table
from harness.rules import Call, Format, Seat
from harness.rules.dealing import Dealing
from harness.rules.formats import UnitScore
from harness.sdk import Action, Meaning, Turn, read_meaning
from harness.web.live.french import explanation_in_both, french
from harness.web.live.french_phrases import PHRASES
from harness.web.live.systems import SYSTEMS, Systems
from tests.support import ROOT

# Strings of the robots that no player is shown.
UNSAID = re.compile(r"no card is played|has no options|^(little|rank|Stayman|Transfer)$|[|?♣]|^{} points, 4\+ {}$")


def seated(partner, opponents="intermediate"):
    return Systems(dict(zip(Seat, (partner, opponents, "human", opponents), strict=True)))


def test_hints_and_meanings_follow_partners_system():
    turn = Turn.parse("KJ8432.Q2.973.54", "1NT Pass", dealer=Seat.NORTH)
    hint = seated("expert").hint(turn)
    assert (hint["robot"], hint["choice"]) == ("intermediate", "2H")
    assert hint["why"]["fr"] == (
        "Texas pique\xa0: au moins 5 piques. Vous avez 6\xa0H. Le partenaire a montré 15-17\xa0H, main régulière."
    )
    assert seated("beginner").hint(turn)["choice"] != "2H"
    meanings = {spec: seated(spec).of_legal_calls(turn) for spec in ("expert", "beginner", "/a/bot.py")}
    assert meanings["expert"]["2H"]["text"]["en"] == "Transfer to spades: 5+ spades"
    assert meanings["expert"]["7C"] == meanings["beginner"]["2H"] == {"text": None, "isAssumed": False}
    assert meanings["/a/bot.py"]["2H"] == meanings["expert"]["2H"] | {"isAssumed": True}
    notrump, passed = seated("beginner", "random").of_calls_made(turn)
    assert notrump["text"]["en"] == "15-17 points, balanced" and passed["text"] == ""


def test_opposite_the_master_they_follow_two_over_one():
    turn = Turn.parse("3.A92.K84.AQJ742", "1S Pass", dealer=Seat.NORTH)
    hint, meanings = seated("master").hint(turn), seated("master").of_legal_calls(turn)
    assert (hint["robot"], hint["choice"]) == ("master", "2C")
    assert hint["why"]["fr"].startswith("Deux sur un, forcing de manche")
    # A comma is also the decimal point, so brackets set each figure apart.
    assert re.search(r"\(\d+,\d\)\.$", hint["why"]["fr"])
    assert meanings["4D"]["text"]["en"].startswith("Splinter, short in diamonds")
    assert meanings["7C"]["text"] is None


def is_stretched(spec, meaning, explanation):
    """The master widens its ranges for a rare hand, which a meaning must not betray."""
    usual, wide = read_meaning(meaning).ranges, read_meaning(explanation).ranges
    both = [(usual[name], wide[name]) for name in usual.keys() & wide.keys()]
    return spec == "master" and all(wide[0] <= usual[0] and usual[1] <= wide[1] for usual, wide in both)


@pytest.mark.parametrize("spec", {system: spec for spec, system in reversed(SYSTEMS.items())}.values())
@pytest.mark.slow
def test_a_meaning_is_what_the_robot_then_says_and_all_of_it_has_french(spec):
    systems, robot = Systems(dict.fromkeys(Seat, spec)), SYSTEMS[spec].adviser()
    dealing, said = Dealing(Format.TEAMS, "meanings", 1, {}), set()
    # The master takes longer over a call, and has more to say.
    boards, played, all_calls = (12, 0, 4) if spec == "master" else (60, 5, 15)
    for unit in range(1, boards + 1):
        board = dealing.next_board(unit, UnitScore(Format.TEAMS))
        table = Table(board, unit, (0,) * 4, plays_cards=unit <= played)
        while not table.is_over:
            turn = view.as_turn(table)
            texts = [systems.hint(turn)["why"]]
            answer = robot.call(turn) if turn.legal_calls else robot.play(turn)
            action = answer if isinstance(answer, Action) else Action(answer)
            if turn.legal_calls and action.choice is not Call.PASS:
                meaning = systems.meaning(turn, turn.action_number, action.choice)["text"]
                assert meaning["en"] == action.explanation or is_stretched(spec, meaning["en"], action.explanation)
                assert read_meaning(action.explanation).ranges == (action.meaning or Meaning()).ranges
                said.add(action.explanation)
            texts += [each["text"] for each in systems.of_legal_calls(turn).values()] if unit <= all_calls else []
            assert [text for text in texts if text and not text["fr"]] == []
            table.make(action.choice)
    assert len(said) > 10 and all(map(french, said))


def strings_in(node):
    """All but docstrings, with {} for what an f-string fills in."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(each.value if isinstance(each, ast.Constant) else "{}" for each in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from strings_in(child)


def test_every_phrase_in_the_robots_source_has_french():
    """Play reaches the rare ones too seldom. The expert explains its calls in the intermediate's words."""
    robots = ROOT / "reference_bots"
    files = [robots / "beginner.py", robots / "lookup.py", *(robots / "intermediate").rglob("*.py")]
    files += [robots / "master" / "explaining.py", *(robots / "master" / "system").glob("*.py")]
    found = {text for file in files for text in strings_in(ast.parse(file.read_text(encoding="utf-8")))}
    phrases = {text for text in found if re.search("[A-Za-z]{3}", text) and not UNSAID.search(text)}
    assert len(phrases) > 100

    def has_french(phrase):
        return any(french(phrase.removeprefix(", ").replace("{}", each)) for each in ("5", "spades", "5 HCP"))

    assert [phrase for phrase in phrases | set(DECLARED.values()) if not has_french(phrase)] == []
    assert all(english.count("{") == other.count("{}") for english, other in PHRASES.items())


def test_another_bots_words_are_not_half_translated():
    assert french("Opening") == "Ouverture"
    assert french("Opening: a Polish club") is french("Openings") is french("{0.__class__}") is None


@pytest.mark.parametrize(
    ("text", "meaning", "english", "in_french"),
    [
        ("Weak two: 5-10 HCP, 6 diamonds", None, None, "Deux faible : 5-10 H, 6 carreaux"),
        ("0-1 spades, 1+ hearts, 0 clubs", None, None, "au plus 1 pique, au moins 1 cœur, chicane à trèfle"),
        ("16+ HCP, artificial", Meaning(points=(16, 37), artificial=True), None, "16 H et plus, artificiel"),
        ("Minor opening -- 3+ !D", None, None, "Minor opening -- 3+ !D (au moins 3 carreaux)"),
        (
            "Mini",
            Meaning(points=(10, 12), clubs=(2, 6)),
            "Mini (10-12 HCP, 2-6 clubs)",
            "Mini (10-12 H, 2 à 6 trèfles)",
        ),
        ("IMPs that other calls lose by judgement: X 0.4", None, None, "au jugé : Contre (0,4)"),
    ],
)
def test_french_is_written_from_the_meaning_of_any_bots_call(text, meaning, english, in_french):
    shown = explanation_in_both(text, meaning)
    assert shown["en"] == (english or text)
    assert shown["fr"].replace("\xa0", " ").endswith(in_french)
