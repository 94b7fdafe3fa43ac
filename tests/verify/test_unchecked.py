"""Whatever `verify` does not check in a file, it says."""

import io
import json
import re

import pytest

from harness.common.errors import InputError
from harness.formats import files
from harness.verify.output import open_verifier, write_json, write_text
from tests.formats.samples import DEAL, LIN, OTHER_DEAL, PBN, edited, saved

TABLE = PBN[PBN.index("[Declarer") :]
REVOKE = edited(TABLE, "SK S2", "SK D2")
OTHER_BOARD = f'[Event "x"]\n[Board "8"]\n[Deal "{OTHER_DEAL}"]\n'


def told(folder, text):
    out = io.StringIO()
    write_text(open_verifier(saved(folder, text)), out)
    return out.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        f"{PBN}\n{REVOKE}",
        f"{PBN}{REVOKE}{OTHER_BOARD}",
        f'{PBN}\n[Board "7"]\n[Deal ""]\n{REVOKE}',
        f'{PBN}\n{OTHER_BOARD}\n[Board "7"]\n{REVOKE}',
        f"{PBN}\n{TABLE}\n{REVOKE}",
        LIN + "qx|c7|" + edited(LIN[LIN.index("mb|") :], "pc|S2", "pc|D2"),
    ],
    ids=range(6),
)
def test_a_second_table_is_checked_against_its_boards_deal(tmp_path, text):
    found = told(tmp_path, text)
    assert "East played ♦2, but spades were led" in found
    assert "checked against that of line" in found
    assert found.endswith(": 1 problem.\n")


def test_a_second_room_without_a_deal_counts_in_its_match(tmp_path):
    closed = '[Room "Closed"]\n' + edited(TABLE, '"9"', '"10"', "NS 200", "EW 790")
    text = f'[Room "Open"][HomeTeam "A"][VisitTeam "B"]\n{PBN}\n{closed}'
    assert told(tmp_path, text).endswith("A v B: 14-0 IMPs over 1 board\nChecked 2 deals: no problems.\n")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ((f'[Deal "{DEAL}"]', ""), "has no deal, so the play was not checked"),
        (("*\n", f'*\n\n[Board "8"]\n{REVOKE}'), "has no deal, so the play was not checked"),
        (("X Pass Pass Pass", "X *"), "not checked against the auction"),
        (("X Pass Pass Pass", "X *", '[Contract "4HX"]', ""), "play was not checked: the record lacks a contract"),
        (('[Dealer "N"]', "", '[Auction "N"]', '[Auction ""]'), "declarer was not checked"),
        (("X Pass Pass Pass", "X Pass Pass Pass * 5D"), "5D and what follows it were not checked"),
        (("X Pass Pass Pass", "X Pass Pass Pass\nthen came 5D"), "read as a comment"),
        (("SK S2", "SK -"), "from trick 2 on the play was checked only for who held each card"),
        (("H2 HA", "*\nH2 HA"), "H2 and what follows it were not checked"),
        (("H2 HA", '[Note "2:x"]\nH2 HA'), "'H2 HA H6 H3' was not checked"),
        (("[Play", "[Paly"), "'SK S2 S3 SA' was not checked"),
        (("SK S2", "SK ^L S2"), "result was not checked against the play"),
        (("SK S2 S3 SA", "SK S2 S3 SA {oops", "C2 C4", "C2 C4 {fine}"), "may be calls or cards"),
        (('[Result "9"]', "[Result 9"), 'write it as [Result "..."]'),
        (('[Result "9"]', '[Result "9"][Result "8"]'), "second Result tag was not checked"),
        (('[Result "9"]', ""), "score was not checked: the record lacks a result"),
        (('[Vulnerable "EW"]', ""), "score was not checked: the record lacks the vulnerability"),
        (("[Result", '[Scoring "Rubber"][Result'), "lacks ScoreRubberHistory"),
        (("[Result", '[ScoreRubber "0/0"][Result'), "ScoreRubber was not checked"),
        (("[Result", '[ScoreIMP "3"][Result'), "ScoreIMP tags were not checked"),
        (("*\n", f"*\n\n{LIN}"), "is not PBN, and was not checked"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_goes_unchecked_gets_a_note(tmp_path, changes, words):
    found = told(tmp_path, edited(PBN, *changes))
    assert words in found
    assert found.endswith("no problems.\n")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (("pc|S2", "pc|S"), "from trick 2 on the play was not checked"),
        (("4HWx-1", "A+-"), "'A+-' was not checked"),
        (("qx|o7|", ""), "the results in rs were not checked"),
    ],
)
def test_what_goes_unchecked_in_lin_gets_a_note(tmp_path, changes, words):
    assert words in told(tmp_path, edited(LIN, *changes))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (("[Result", "{ oops\n[Result", "[Auction", "{ later }\n[Auction"), "line 13 .* hides Result, Score,"),
        (('[Result "9"]', '{ oops [Result "2"] { later }'), "line 13 .* hides Result,"),
        (("[Play", "{ oops\n[Play", "*\n", "*\n{ a later\none }"), "line 20 .* hides Play,"),
        (("% PBN 2.1", f"{{ oops\n{OTHER_BOARD}\n{{ later }}\n"), "line 1: .* hides Deal,"),
    ],
)
def test_a_comment_left_open_is_a_problem(tmp_path, changes, words):
    found = told(tmp_path, edited(PBN, *changes))
    assert re.search(words, found)
    assert found.endswith(": 1 problem.\n")


def test_the_auction_tells_who_led_to_a_play_that_names_nobody(tmp_path):
    text = edited(PBN, '[Declarer "W"]', "", '[Play "N"]', '[Play "?"]', "C3 CA", "D5 CA")
    assert "trick 3: North played ♦5, but clubs were led" in told(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        (edited(PBN, '[Dealer "N"]', '[Dealer "W"]'), "one pass"),
        (edited(PBN, '[Dealer "N"]', '[Dealer "S"]', '[Auction "N"]', '[Auction "S"]'), "two passes"),
        (edited(LIN, "md|3", "md|2"), "one pass"),
        (edited(LIN, "md|3", "md|4", "4HWx-1", ""), "three passes"),
        (edited(PBN, '[Declarer "W"]', '[Declarer "E"]'), None),  # The lead bears the auction out.
    ],
    ids=range(5),
)
def test_opening_passes_that_are_left_out(tmp_path, text, missing):
    hints = re.findall(r"leaves out the opening passes \((\w+ \w+)", told(tmp_path, text))
    assert hints == ([missing] if missing else [])


def test_json_is_whole_when_a_file_is_refused_part_of_the_way(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_RECORD", 1000)
    out = io.StringIO()
    with pytest.raises(InputError, match="after line 2 "):
        write_json(open_verifier(saved(tmp_path, f"{PBN}\n{PBN}\n{{" + "a" * 200_000)), out)
    assert json.loads(out.getvalue())["ok"] is False
