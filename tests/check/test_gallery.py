"""Each broken bot fails the check, by the rule that it breaks."""

import shlex
from pathlib import Path

import pytest

from harness import api

GALLERY = Path(__file__).parent / "gallery"
# The bot, a case that catches it, the rule, words of the message, and any settings that it needs.
BROKEN = [
    ("revokes", "third-hand", "revoke", "played ♥2, but clubs were led and it holds ♣K ♣7 ♣4"),
    ("own_card_for_dummy", "play-for-dummy", "card-not-held", "but that card is in its own hand"),
    ("doubles_partner", "partners-bid", "illegal-double", "partner's 1♥"),
    ("redoubles_partner", "partners-double", "illegal-redouble", "partner's double"),
    ("bids_too_low", "over-a-bid", "insufficient-bid", "bid 1♥, which does not outrank 1♠"),
    ("outbids_7nt", "over-7nt", "error", "IndexError"),
    ("looks_at_dummy", "opening-lead", "error", "min(turn.dummy)"),
    ("card_for_call", "dealer-east", "wrong-kind", "when a call was due"),
    ("crashes_on_void", "void", "crash", "no card of the suit led"),
    ("hangs", "no-points", "hang", "did not answer in 2 s", {"hang_time": 2}),
    ("slow_first_answer", "clock", "clock", "on a clock of 0.1 s", {"move_time": 0.1}),
    ("mixes_deals", "interleaved-deals", "mixed-deals", "which it does not hold"),
    ("needs_history", "restart", "restart", "KeyError"),
    ("too_few_tables", "many-tables", "error", "IndexError"),
    ("ascii_only", "explanations", "error", "UnicodeEncodeError"),
    ("part_score", "rubber-start", "error", "ZeroDivisionError"),
    ("raw_drops_a_turn", "batch", "one-action-a-turn", "sent 6 actions for 7 turns"),
    ("raw_reverses_a_batch", "interleaved-deals", "mixed-deals", "answer turns in order"),
    ("raw_empty_action", "dealer-north", "empty-action", "CALL_1NT"),
    ("raw_unknown_request", "unknown-request", "empty-response", "a kind of request that it does not know"),
    ("raw_one_stream", "second-stream", "second-stream", "did not serve a second stream"),
    ("raw_stays_on", "exit", "exit", "was still running"),
    ("raw_no_ready", "start", "hello", "something other than Ready"),
]
WAITED_OUT = ("hang", "exit")


def check(bot, *cases, **settings):
    """The exit status, and the cases as --json gives them."""
    path = GALLERY / f"{bot}.py"
    # A confined command sees only the files that it names, and these bots import plain.py.
    command = "cmd:{python} " + shlex.join([str(path), str(GALLERY / "plain.py")])
    spec = command if bot.startswith("raw_") else path
    found = api.check(spec, case=cases, progress=False, **settings)
    return found.exit_status, found.cases


@pytest.mark.parametrize(
    "row", [pytest.param(row, id=row[0], marks=pytest.mark.slow if row[2] in WAITED_OUT else ()) for row in BROKEN]
)
def test_a_broken_bot_fails_by_the_right_rule(row):
    bot, case, rule, words, *settings = row
    status, [result] = check(bot, case, **dict(*settings))
    assert (status, result["status"], result["rules"]) == (1, "fail", [rule])
    assert words in result["detail"]


def test_the_whole_gallery_is_tested():
    assert {path.stem for path in GALLERY.glob("*.py")} == {row[0] for row in BROKEN} | {"plain", "own_dice"}


def test_a_different_answer_is_only_a_warning():
    status, [result] = check("own_dice", "same-answer")
    assert (status, result["status"], result["rules"]) == (0, "warn", ["same-answer"])


def test_the_check_goes_on_after_a_crash():
    _, results = check("crashes_on_void", "void-*", "last-trick")
    assert [(result["name"], result["status"]) for result in results] == [
        ("void-in-dummy", "fail"),
        ("void-with-trumps", "fail"),
        ("last-trick", "pass"),
    ]
