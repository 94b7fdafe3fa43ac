"""Damaged input gets a message: no traceback, and no hang."""

import contextlib
import io
import json
import random
import re

import pytest

from harness import api
from harness.common.errors import InputError
from harness.formats.deals_file import read_boards
from harness.formats.write_pbn import write_pbn
from harness.runs.state import State
from harness.verify.output import open_verifier, write_json, write_text
from tests.formats.runs import write_run
from tests.formats.samples import HANDS, LIN, PBN, edited, saved

PIECES = [
    *(bytes([byte]) for byte in b'[]{}"\\|;%#^=$*+-,.:!? \n\r\x00\xff\x1b0189NESWXT'),
    *(text.encode() for text in ("²", "٣", "ß", "\n\n", "9" * 5000, "AP", "Pass", "mb|", "md|", "qx|", "##", "NS")),
]
ODD_VALUES = [None, True, -1, 0, 2, 10**30, 1.5, float("nan"), "", "N", "Pass", "7NT", "\ud800", [], [0], [[]], {}]


def mutated(data, chance):
    for _ in range(chance.choice((1, 1, 2, 5))):
        parts = re.split(chance.choice((rb"(\n)", rb"([ |\"])", rb"(\w)")), data)
        at, other = chance.randrange(len(parts)), chance.randrange(len(parts))
        match chance.randrange(6):
            case 0:
                del parts[at]
            case 1:
                parts[at] = chance.choice(PIECES)
            case 2:
                parts.insert(at, chance.choice(PIECES))
            case 3:
                parts[at], parts[other] = parts[other], parts[at]
            case 4:
                parts.insert(at, parts[other])
            case 5:
                del parts[max(at, other) :]
        data = b"".join(parts)
    return data


def verify_both_ways(path):
    text, as_json = io.StringIO(), io.StringIO()
    with contextlib.suppress(InputError):
        assert write_text(open_verifier(path), text) == write_json(open_verifier(path), as_json)
        assert "deals" in json.loads(as_json.getvalue())
        assert b"\x1b" not in text.getvalue().encode()


@pytest.mark.parametrize("rounds", [80, pytest.param(820, marks=pytest.mark.slow)])
def test_the_readers_survive(tmp_path, rounds):
    write_run(tmp_path, "rubber", 1)
    state = State.of(tmp_path)
    rubber = "".join(list(write_pbn(state, state.tallies))[5:7])
    chance = random.Random(rounds)
    for _ in range(rounds):
        for text in (PBN, LIN, rubber):
            path = saved(tmp_path, mutated(text.encode(), chance))
            verify_both_ways(path)
            with contextlib.suppress(InputError):
                assert read_boards(path, str)


def with_an_odd_value(value, chance):
    if isinstance(value, dict | list) and value and chance.random() < 0.9:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = with_an_odd_value(value[key], chance)
        return value
    return chance.choice(ODD_VALUES)


@pytest.mark.parametrize("rounds", [150, pytest.param(300, marks=pytest.mark.slow)])
def test_verify_and_export_survive_a_damaged_log(tmp_path, rounds):
    chance = random.Random(rounds)
    logs = []
    for format in ("teams", "single", "rubber"):
        write_run(tmp_path, format, 1)
        lines = (tmp_path / "log.jsonl").read_text().splitlines()
        logs.append([*lines[:-1][:4], lines[-1]])
    for _ in range(rounds):
        lines = list(chance.choice(logs))
        at = chance.choice((0, -1, chance.randrange(len(lines))))
        lines[at] = json.dumps(with_an_odd_value(json.loads(lines[at]), chance))
        (tmp_path / "log.jsonl").write_text("\n".join(lines) + "\n")
        verify_both_ways(tmp_path)
        with contextlib.suppress(InputError):
            for to in ("pbn", "lin", "csv"):
                api.export(tmp_path, to, progress=False).encode()


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece", ["[", '[a "', '[a "b" ', '"', "{}", "\\", " ", "\r", "9", "=1", "|", "a", "NS ", "[\n"]
)
def test_a_long_run_of_anything_ends(tmp_path, piece):
    filler = piece * (100_000 // len(piece))
    for text in (
        filler + "\n" + PBN,
        PBN.replace("3H", filler),
        PBN.replace("NS 200", filler),
        LIN.replace("2H", filler),
    ):
        verify_both_ways(saved(tmp_path, text))


def test_a_damaged_or_partial_record_gives_only_legal_turns(tmp_path):
    chance, rounds, turns = random.Random(1), 150, 0
    partial = edited(PBN, HANDS[0], "KQT.Qx.ATxxx.xxx", HANDS[2], "-", HANDS[3], "-", "H2 HA", "HX HA")
    link = "handviewer.html?t=<b>a</b>&n=skqthqxdatxxxcxxx&e=s952haj8d7432cak8&a=1d(5+)ppp{a\nb}&p=s2sxsask&b=2"
    for _ in range(rounds):
        path = saved(tmp_path, mutated(chance.choice((PBN, LIN, partial, link)).encode(), chance))
        records = []
        with contextlib.suppress(InputError):
            records = list(api.read(path))
        for turn, choice in (each for record in records for each in record.turns()):
            assert choice in (turn.legal_calls or turn.legal_cards)
            turns += 1
    assert turns > 5 * rounds
