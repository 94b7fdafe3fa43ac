"""A zip is a bot wherever an event takes one."""

import struct
import tracemalloc
import zipfile
import zlib

import pytest

from harness import api
from harness.config.options import Options
from harness.events.intake import copy_submission
from harness.events.plan import plan_match, plan_table, plan_tournament
from tests.organising.test_intake import zipped
from tests.support import ROOT


@pytest.fixture
def sent(here):
    (here / "event").mkdir()
    return zipped(here / "event/ann.zip", {"ann/bot.py": ""})


def test_an_event_files_zip_has_all_that_the_file_says_of_it(sent, monkeypatch):
    monkeypatch.setattr("harness.events.confining.find_backend", lambda: None)
    (event := sent.with_name("event.toml")).write_text(
        'sandbox = true\nmemory = "1G"\ncards = ["bob=ann.zip"]\n[[bot]]\nspec = "bob=ann.zip"\n'
        '[[bot]]\nspec = "ann.zip"\nsystem = "Acol"\noptions = { samples = 3 }\nnetwork = true\n'
    )
    bob, ann = plan_tournament([event], {}, None, pytest.fail).run().bots
    assert (ann.name, ann.system, ann.options) == ("ann", "Acol", {"samples": "3"})
    assert ann.grants == {"memory": 1 << 30, "network": True}
    assert (bob.name, bob.grants, bob.cards.grants) == ("bob", {"memory": 1 << 30}, {"memory": 1 << 30})


def test_a_match_and_a_table_unpack_a_zip_into_the_run(sent, here):
    match = plan_match([sent, "random"], {"out": "match", "partner": {"random": sent}}, None, pytest.fail)
    assert match.entrants["ann"].endpoint.folder == here / "match/entries/ann"
    assert match.entrants["random"].roles["partner"].endpoint.folder == here / "match/entries/ann-2"
    table = plan_table([sent, "random"] * 2, lambda _: None, Options(out="play"), None, pytest.fail)
    assert table.table == ("ann", "random") * 2 and (here / "play/entries/ann/bot.py").exists()
    with pytest.raises(api.Error, match="no bot 'nobody'"):
        api.match(sent, "nobody", out="failed")
    assert not (here / "failed").exists()


def test_a_command_that_names_a_zip_is_a_command(sent):
    plan = plan_tournament([spec := f"cmd:mine --weights={sent}", "random"], {}, None, pytest.fail)
    assert plan.entrants["mine"].endpoint.spec == spec


def unmarked(path, name, encoding, extra=b""):
    """A zip of a bot and one more file, whose name is not marked as UTF-8."""
    stored = name.encode(encoding, "replace")
    member = zipfile.ZipInfo("x" * len(stored))
    member.extra = extra
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("bot.py", "")
        archive.writestr(member, "data")
    path.write_bytes(path.read_bytes().replace(b"x" * len(stored), stored))
    return path


@pytest.mark.parametrize(
    ("stored", "encoding", "meant"),
    [
        ("donne\u0301es/Zoe\u0308.txt", "utf-8", "donn\xe9es/Zo\xeb.txt"),
        ("Søren/leilão.txt", "cp850", "Søren/leilão.txt"),
        ("Łódź.txt", "cp852", "Łódź.txt"),
    ],
    ids=["macOS", "Windows", "WinRAR"],
)
def test_names_with_accents_are_those_that_a_program_spells(tmp_path, stored, encoding, meant):
    field = struct.pack("<BI", 1, zlib.crc32(stored.encode(encoding))) + meant.encode()
    extra = struct.pack("<HH", 0x7075, len(field)) + field if encoding == "cp852" else b""
    entrant = copy_submission(unmarked(tmp_path / "a.zip", stored, encoding, extra), "a", lambda: tmp_path / "home")
    assert (entrant.endpoint.folder / meant).read_text() == "data"


def packed(path, name, content, method, stated_size=None):
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr(name, content)
        archive.filelist[0].file_size = stated_size or len(content)
    return path


def opened(path, name):
    return api.open_run(path) if name == "log.jsonl" else copy_submission(path, "a", lambda: path.parent / "home")


@pytest.mark.parametrize("name", ["bot.py", "log.jsonl"])
def test_a_bzip2_bomb_that_lies_about_its_size_is_refused_in_little_memory(tmp_path, name):
    bomb = packed(tmp_path / "a.zip", name, bytes(24 << 20), zipfile.ZIP_BZIP2, stated_size=1000)
    tracemalloc.start()
    try:
        with pytest.raises(api.Error, match="not of the size that it states"):
            opened(bomb, name)
        assert tracemalloc.get_traced_memory()[1] < 12 << 20
    finally:
        tracemalloc.stop()


def test_a_log_that_would_unpack_to_far_more_than_any_real_one_is_refused(tmp_path):
    with pytest.raises(api.Error, match="200 times"):
        api.open_run(packed(tmp_path / "a.zip", "log.jsonl", b"0", zipfile.ZIP_BZIP2, stated_size=900 << 20))


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zipped_run_opens_and_a_damaged_one_is_refused(tmp_path, method):
    run = ROOT / "tests/fixtures/version-1/rubber"
    sent = packed(tmp_path / "a.zip", "log.jsonl", (run / "log.jsonl").read_bytes(), method)
    assert api.open_run(sent).matches == api.open_run(run).matches
    sent.write_bytes((data := sent.read_bytes())[:60] + b"\xff" * 20 + data[80:])
    with pytest.raises(api.Error, match="is not a run: it cannot be unpacked"):
        api.open_run(sent)
