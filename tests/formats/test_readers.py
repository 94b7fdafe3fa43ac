import re
from urllib.parse import quote

import pytest

from harness.common import decoding
from harness.formats.files import read_games
from tests.formats.samples import DEAL, FACTS, HANDS, LIN, OTHER_DEAL, PBN, edited, facts, saved

SAVINGS = {
    "plain": str.encode,
    **{
        name: lambda text, name=name: text.encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1")
    },
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "crlf converted twice": lambda text: text.replace("\n", "\r\r\n"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "no last line end": str.rstrip,
    "ctrl-z": lambda text: text + "\x1a",
    "accents apart": lambda text: text.replace("ë", "e\u0308"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "coloured": lambda text: text.replace("3H", "\x1b[1;31m3H\x1b[0m"),
    "lower case": str.lower,
    "upper case": str.upper,
    "tens": lambda text: re.sub(r"(?<=[A-Z.])T", "10", text),
}


@pytest.mark.parametrize("text", [PBN, LIN], ids=["pbn", "lin"])
@pytest.mark.parametrize("saving", SAVINGS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, saving):
    assert facts(saved(tmp_path, SAVINGS[saving](text))) == [FACTS]


@pytest.mark.parametrize("text", [PBN, LIN], ids=["pbn", "lin"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "latin-1"])
def test_characters_and_line_ends_may_lie_across_two_reads(tmp_path, monkeypatch, text, encoding):
    path = saved(tmp_path, text.replace("\n", "\r\n").encode(encoding))
    whole = list(read_games(path))
    for size in range(12, 120, 4):
        monkeypatch.setattr(decoding, "_BLOCK", size)
        assert list(read_games(path)) == whole


PBN_QUIRKS = {
    "deal from another seat": (DEAL, "W:" + " ".join(HANDS[3:] + HANDS[:3])),
    "a dash for a void": ("543..764", "543.-.764"),
    "suit letters": (HANDS[0], "SKQTHQ2DAT865C953", HANDS[3], "saj84hk97543c764"),
    "suit letters and dots": (HANDS[0], "SKQT.HQ2.DAT865.C953", HANDS[3], "♠AJ84.♥K97543.♦-.♣764"),
    "suits set apart": (DEAL, "N:" + " ".join("S {} H {} D {} C {}".format(*hand.split(".")) for hand in HANDS)),
    "a seat before each hand": (DEAL, "N:{} E:{} S:{} W:{}".format(*HANDS)),
    "stray dots": (HANDS[0], f".{HANDS[0]}", "AJ8.", "AJ8..", "QJT2", "QJ.T2", HANDS[3], f"{HANDS[3]}."),
    "a dot between hands": ("953 952", "953.952"),
    "one hand left unknown": (HANDS[1], "-"),
    "tags on one line": (']\n[Vulnerable "EW"]\n', '][Vulnerable"EW"] '),
    "a tag over lines": ('[Board "7"]', '[\n Board\n "7"\n ]'),
    "no quotes": ('[Board "7"]', "[Board 7]"),
    "curly quotes": ('[Board "7"]', "[Board “7”]"),
    "bare quotes inside": ("Club night", 'The "big" night'),
    "a last backslash": ("Club night", "C:\\deals\\"),
    "comment marks in a tag": ("Club night", "a; b { c"),
    "no closing bracket": ('[Board "7"]', '[Board "7"'),
    "a comment with an empty line and tags": ("[Declarer", '{a\n\n% b\n[Result "1"]\n}\n[Declarer'),
    "comments among the calls": ("Pass 3H", "Pass {4S?} ; 5S\n% 6S\n3H"),
    "a repeated tag": ('[Result "9"]', '[Result "9"]\n[Result "1"]\n[Board "1"]'),
    "an empty line before the auction": ("[Auction", "\n[Auction"),
    "a table": ("[Auction", '[ScoreTable "Names\\20;Result\\2R"]\n"a { b" 1S\n[Auction'),
    "a generator's statistics": ("*\n", "Generated 100 hands\nTime needed 0.1 sec\n"),
    "a padded vulnerability": ('"EW"', '"E-W "'),
    "fillers before the dealer": ('[Auction "N"]\n', '[Auction "S"]\n- - '),
    "all pass": ("X Pass Pass Pass", "X AP"),
    "all pass after a pass": ("X Pass Pass Pass", "Dbl P All pass"),
    "suffixes": ("2D =1= 2H", "2D!?=1=$3 2H $14"),
    "a note's mark left open": ("2D =1=", "2D=1"),
    "a game commented out": ("% PBN 2.1", f'{{\n[Deal "{OTHER_DEAL}"]\n}} {{ next }}'),
    "notes after the play": ('[Note "1:a raise"]\n', "", "*\n", '*\n[Note "1: a raise"]\n'),
    "the play's own notes": ("*\n", '*\n[Note "1:top of a sequence"]\n', "SK S2", "SK =1= S2"),
    "unplayed tricks": ("*\n", "- - - -\n-- -- -- --\n"),
    "unknown contract": ('"4HX"', '"?"', '[Declarer "W"]', '[Declarer "?"]'),
    "tricks by side": ('"9"', '"NS 4 EW 9"'),
    "the defenders' tricks": ('"9"', '"NS 4"'),
    "undertricks": ('"9"', '"-1"'),
    "declarer's score": ("NS 200", "-200"),
    "both scores": ("NS 200", "EW -200 NS 200"),
    "a column for each side": ("NS 200", "NS 200 EW 0"),
}
LIN_QUIRKS = {
    "four hands": ("C953,|", "C953,S952HAJ8D7432CAK8|"),
    "no comma for the fourth": ("C953,|", "C953|"),
    "ascending ranks": ("S763HT6", "S367H6T"),
    "a void left out": ("543DC764", "543C764"),
    "one line": ("\n", ""),
    "a break inside a value": ("mb|4H|", "mb|4H\n|"),
    "several calls in one pair": ("mb|p|mb|4H|mb|d|mb|p|mb|p|mb|p|", "mb|p4Hdppp|"),
    "vulnerability last": ("sv|e|", "", "mc|9|", "mc|9|sv|e|"),
    "names after the board": ("pn|south,Zoë,north,east|", "", "sv|e|", "sv|e|pn|south,Zoë,north,east|"),
    "the closed room's names": ("pn|", "pn|a,b,c,d,", "qx|o7", "qx|c7", "4HWx-1,", ",4HWx-1"),
    "the true number in the heading": ("qx|o7|", "qx|o1|ah|Board 7|"),
    "a title after the number": ("qx|o7|", "qx|o1,BOARD 7|"),
    "a bar in the chat": ("pc|H3|", "nt|either | or|pc|H3|"),
    "no header": (LIN[: LIN.index("pn|")], ""),
    "no claim": ("mc|9|", ""),
    "a link": ("pn|", "\nhttps://example.org/handviewer.html?lin=pn|"),
}


@pytest.mark.parametrize("quirk", PBN_QUIRKS)
def test_pbn_quirks(tmp_path, quirk):
    assert facts(saved(tmp_path, edited(PBN, *PBN_QUIRKS[quirk]))) == [FACTS]


@pytest.mark.parametrize("quirk", LIN_QUIRKS)
def test_lin_quirks(tmp_path, quirk):
    assert facts(saved(tmp_path, edited(LIN, *LIN_QUIRKS[quirk]))) == [FACTS]


def test_an_encoded_link_is_lin(tmp_path):
    link = "https://example.org/handviewer.html?lin=" + quote(LIN.replace("\n", ""))
    assert facts(saved(tmp_path, link)) == [FACTS]


def test_a_link_in_a_comment_does_not_make_pbn_lin(tmp_path):
    assert facts(saved(tmp_path, "% handviewer.html?lin=qx|o1|md|3S|\n" + PBN)) == [FACTS]


@pytest.mark.parametrize("text", [PBN, LIN, "\ufeff" + PBN], ids=["pbn", "lin", "marked"])
def test_joined_files_lose_no_board(tmp_path, text):
    assert facts(saved(tmp_path, text * 3)) == [FACTS] * 3


def test_lin_boards_without_qx_keep_what_comes_before_their_deal(tmp_path):
    deal = re.search(r"md\|.*?\|", LIN)[0]
    games = read_games(saved(tmp_path, f"sv|n|ah|Board 2|pn|a,b,c,d|{deal}sv|b|ah|Board 4|pn|e,f,g,h|{deal}"))
    assert [(game.board, str(game.vulnerability), game.players[0]) for game in games] == [
        (2, "NS", "c"),
        (4, "All", "g"),
    ]


def test_values_are_inherited_only_where_the_file_says_so(tmp_path):
    text = f"""\
[Board "1"][North "##ann"][East "bob"][Deal "{DEAL}"]

[Board "#"][East "#"][Deal "#"]

[Board "2"][South "#"][Deal "{OTHER_DEAL}"]

[North "cy"]
"""
    assert [
        (game.board, game.players[:3], game.deal and str(game.deal)) for game in read_games(saved(tmp_path, text))
    ] == [
        (1, ["ann", "bob", ""], DEAL),
        (1, ["ann", "bob", ""], DEAL),
        (2, ["ann", "", ""], OTHER_DEAL),
        (None, ["cy", "", ""], None),
    ]
