"""Files with nothing but deals: one on each line, and the dealing machines'."""

import gzip
import json
from functools import reduce
from operator import xor
from pathlib import Path

import pytest

from harness import api
from harness.common.errors import InputError
from harness.formats import files
from harness.formats.deals_file import read_boards
from tests.formats.samples import DEAL, HANDS, LIN, OTHER_DEAL, PBN, edited, saved

PACK = [suit + rank for suit in "SHDC" for rank in "AKQJT98765432"]
DEALS = (DEAL, OTHER_DEAL)


def read(folder, text):
    warnings = []
    boards = read_boards(saved(folder, text), warnings.append)
    return [(each.number, each.dealer.value, str(each.vulnerability), str(each.deal)) for each in boards], warnings


def hands(deal):
    return [
        [suit + rank for suit, ranks in zip("SHDC", hand.split("."), strict=True) for rank in ranks]
        for hand in deal[2:].split()
    ]


def bri(deal):
    return "".join(f"{PACK.index(card) + 1:02}" for hand in hands(deal)[:3] for card in hand)


def dge(deal):
    return "".join("\x06{}\x03{}\x04{}\x05{}".format(*hand.split(".")) for hand in deal[2:].split())


def dup(first=1):
    return "".join(f"{bri(deal)}{dge(deal)}YN{first:<3}0 02 " for deal in DEALS)


def dlm(first=1):
    lines = ["[Document]", "Status=Show", f"From board={first}", f"To board={first + 1}", "Crypto key=0"]
    for board in range(1, 100):
        deal = DEALS[board - first] if 0 <= board - first < 2 else "N:" + " ".join(reversed(HANDS))
        holders = [next(seat for seat, hand in enumerate(hands(deal)) if card in hand) for card in PACK]
        letters = bytes(97 + 4 * one + other for one, other in zip(holders[::2], holders[1::2], strict=True))
        lines += [f"Duplicates {board:02}=0", f"Board {board:02}={letters.decode()}{reduce(xor, letters, board):03}"]
    return "\r\n".join(lines)


def dealer(deal):
    return "n {} e {} s {} w {} ".format(*deal[2:].split())


def from_west(deal):
    north, east, south, west = deal[2:].split()
    return f"{west} {north} {east} {south}"


def rbn(deal):
    return ":".join(hand.rstrip(".") for hand in from_west(deal).split()[:3])


BRI = "".join(bri(deal) + " " * 32 + "\0" * 18 for deal in DEALS)
FILES = {
    "bare": f"{DEAL}\n{OTHER_DEAL}",
    "from West": "W:" + " ".join(HANDS[3:] + HANDS[:3]).lower() + f"\n\n{OTHER_DEAL}\n",
    "with a title and comments": f"Practice, 1.2.2024\n# {OTHER_DEAL}\n{DEAL} # a void\n{OTHER_DEAL}\n",
    "quoted": f'"{DEAL}",\n"{OTHER_DEAL}"\n',
    "a stray dot": f"{DEAL}.\n{OTHER_DEAL}\n",
    "in UTF-16": f"{DEAL}\r\n{OTHER_DEAL}\r\n".encode("utf-16"),
    "dealer": f"{dealer(DEAL)}\n{dealer(OTHER_DEAL)}12\nGenerated 2 hands\nTime needed    0.000 sec\n",
    "dds": f'NUMBER 2\nPBN 0 0 0 0 "{DEAL}" \nTABLE 1 12 1 12\nPAR "NS -980"\nPBN 1 2 4 3 "{OTHER_DEAL}"\n',
    "gib": "".join(f"{from_west(deal)}:65658888888843433232\n" for deal in DEALS),
    "rbn": "% RBN\nT Club night\n" + "".join(f"H W:{rbn(deal)}:\nM 5SW\n\n" for deal in DEALS),
    "a list in JSON": json.dumps(DEALS, indent=2),
    "bri": BRI,
    "bri in lines": "".join(f"{bri(deal)}\r\n" for deal in DEALS),
    "bri unpadded": "".join(map(bri, DEALS)),
    "dge": "".join(dge(deal) + "\0" * 60 for deal in DEALS),
    "dup": dup() + "\x1a",
    "dup with hidden cards": edited(dup(), dge(DEAL), " " * 68),
    "dlm": dlm(),
}


@pytest.mark.parametrize("name", FILES)
def test_the_board_cycle_gives_the_rest(tmp_path, name):
    assert read(tmp_path, FILES[name]) == ([(1, "N", "None", DEAL), (2, "E", "NS", OTHER_DEAL)], [])


@pytest.mark.parametrize("text", [dup(7), dlm(7), f"7. {DEAL}\nBoard 8: {dealer(OTHER_DEAL)}"], ids=lambda x: x[:3])
def test_the_files_numbers_hold(tmp_path, text):
    assert read(tmp_path, text) == ([(7, "S", "All", DEAL), (8, "W", "None", OTHER_DEAL)], [])


@pytest.mark.parametrize(
    "text",
    [f'PBN 3 3 0 0 "{DEAL}"', f"B 1\nH W:{rbn(DEAL)}:\nA WE:1SP2SA\n", f"{DEAL} W EW", f'"{DEAL}",West,E-W'],
    ids=range(4),
)
def test_the_files_dealer_and_vulnerability_hold(tmp_path, text):
    assert read(tmp_path, text) == ([(1, "W", "EW", DEAL)], [])


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (json.dumps({"boards": [{"deal": DEAL}]}, indent=2), "JSON"),
        (json.dumps([{"deal": DEAL}], indent=2), "JSON"),
        (json.dumps({"deal": DEAL}), "JSON"),
        (json.dumps(DEALS), "JSON"),
        (f"board,dealer,vulnerable,deal\n1,N,None,{DEAL}\n", "a table"),
        (f'<?xml version="1.0"?>\n<deal>{DEAL}</deal>', "XML"),
        (f"<!DOCTYPE html>\n<p>{DEAL}</p>", "a web page"),
        (f"% RBX\nB{{1}}H{{W:{rbn(DEAL)}:}}", "RBX"),
        (b"%PDF-1.7\n\xe2\xe3", "a PDF"),
        (b"PK\x03\x04\x14\0\0\0" + PBN.encode(), "a zip"),
        (gzip.compress(PBN.encode(), mtime=0), "a compressed archive"),
        (b"\0\1\0\0Standard Jet DB\0" + bytes(range(256)), "a database"),
    ],
    ids=range(12),
)
def test_another_format_is_named(tmp_path, content, name):
    for command in (api.verify, lambda path: read_boards(path, print)):
        with pytest.raises(InputError, match=f"is {name}.*a format that bridge-harness does not read"):
            command(saved(tmp_path, content))


def test_a_blank_record_keeps_its_number(tmp_path):
    boards, _ = read(tmp_path, BRI[:128] + " " * 128 + BRI[128:])
    assert [number for number, *_ in boards] == [1, 3]


@pytest.mark.parametrize(
    ("text", "kept", "words"),
    [
        (f"{DEAL}\n{OTHER_DEAL[2:]}", [1], "line 2: skipped a record: the deal is impossible"),
        (f"{DEAL[:-9]}\n{OTHER_DEAL}", [1], "line 1: skipped a record"),
        (f"{DEAL}\nrow two: {OTHER_DEAL}", [1], "line 2: 'row two: N:"),
        (f"{DEAL} a void\n{OTHER_DEAL}", [1, 2], "line 1: 'a void' after the hands was not read"),
        ("99" + BRI[2:], [2], "skipped board 1: the deal is impossible: '99' is not a card"),
        (BRI[:150], [1], "skipped board 2: the deal is impossible: the record is cut short"),
        (edited(dup(), dge(DEAL), dge(OTHER_DEAL)), [2], "lists of the cards differ"),
        (edited(dlm(), "Board 01=", "Board 01=z"), [2], "line 7: skipped board 1"),
        (edited(dlm(), "Board 02=", "Bored 02="), [1], "skipped board 2: the deal is impossible: the file leaves"),
        (edited(dlm(), "pppppp012", "pppppp013"), [1, 2], "board 2 does not match its checksum"),
    ],
    ids=range(10),
)
def test_a_damaged_deal_costs_no_other(tmp_path, text, kept, words):
    boards, [warning] = read(tmp_path, text)
    assert [number for number, *_ in boards] == kept
    assert words in warning


@pytest.mark.parametrize("start", ["", "{", '[Event "', "md|", "nt|", PBN, LIN, DEAL, "[Document]\n"], ids=range(9))
@pytest.mark.parametrize("filler", ["a", "\0", "1C\n"], ids=ascii)
def test_an_endless_record_is_refused(tmp_path, monkeypatch, start, filler):
    monkeypatch.setattr(files, "LONGEST_RECORD", 1000)
    with pytest.raises(InputError, match="longer than the limit"):
        read(tmp_path, start + filler * 70_000)


def test_the_limit_is_on_a_record_and_not_on_a_line_of_lin(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="longer than the limit of 4 MiB"):
        read_boards(Path("/dev/zero"), print)
    monkeypatch.setattr(files, "LONGEST_RECORD", 1000)
    assert read(tmp_path, LIN.replace("\n", "") * 400) == ([(7, "N", "EW", DEAL)], [])
