"""Submissions as people make them."""

import os
import re
import stat
import zipfile
from xml.etree import ElementTree

import pytest

from harness import api
from harness.common.text import file_names
from harness.events import intake
from harness.events.entries import SubmissionRefused

TOML = 'name = "rival"\ncommand = ["./run"]\n'


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.compress_type = zipfile.ZIP_DEFLATED
            if content.startswith("->"):
                member.external_attr, content = (stat.S_IFLNK | 0o777) << 16, content[2:]
            archive.writestr(member, content)
    return path


def take(tmp_path, files):
    return intake.copy_submission(zipped(tmp_path / "sent.zip", files), "sent", lambda: tmp_path / "home")


@pytest.mark.parametrize("around", ["", "my bot/", "outer\\inner\\"])
def test_a_zip_opens_however_it_was_made(tmp_path, around):
    files = {"bot.toml": TOML, "run": "#!/bin/sh\n", "data\\x.txt": "x", "link": "->run"}
    entrant = take(
        tmp_path, {around + name: text for name, text in files.items()} | {"__MACOSX/._run": "", ".DS_Store": ""}
    )
    folder = entrant.endpoint.folder
    assert entrant.name == "sent" and sorted(os.listdir(folder)) == ["bot.toml", "data", "link", "run"]
    assert os.access(folder / "link", os.X_OK) and not os.access(folder / "data/x.txt", os.X_OK)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"../x.py": ""}, "points outside"),
        ({"a\\..\\..\\x.py": ""}, "points outside"),
        ({"/x.py": ""}, "points outside"),
        ({"C:\\x.py": ""}, "points outside"),
        ({"x.py": "", "secret": "->../../sent.zip"}, "points outside"),
        ({"x.py": "", "up": "->..", "up/made": "->x"}, "cannot be unpacked"),
        ({"x.py": "", "y.py": ""}, "2 .py files"),
        ({}, "no .py file"),
        ({f"{number}.txt": "" for number in range(31)}, "more than the limit of 30 files"),
        ({"x.py": "#" * (2 << 20)}, "larger than the limit of 1 MiB"),
    ],
)
def test_a_zip_is_refused_by_name_and_leaves_nothing(tmp_path, monkeypatch, files, words):
    monkeypatch.setattr(intake, "MOST_FILES", 30)
    monkeypatch.setattr(intake, "LARGEST", 1 << 20)
    with pytest.raises(SubmissionRefused, match=f"sent.zip is refused: .*{words}"):
        take(tmp_path, files)
    assert {path.name for path in tmp_path.rglob("*")} <= {"sent.zip", "home"}


def test_twins_are_both_refused_and_other_files_are_named(tmp_path):
    (sent := tmp_path / "sent").mkdir()
    for name in ("a.py", "a.zip", "b c.py", "b_c.py", "bad.zip", "notes.txt", ".hidden.py"):
        (sent / name).write_text("")
    found, warnings = {}, []
    for entry in intake.submissions(sent, lambda: tmp_path / "home", warnings.append):
        try:
            found[os.path.basename(entry.spec)] = entry.read().endpoint.folder.name
        except SubmissionRefused as error:
            found[os.path.basename(entry.spec)] = str(error).split(": ")[1][:14]
    twins = "a.py and a.zip"
    assert found == {"a.py": twins, "a.zip": twins, "b c.py": "b_c", "b_c.py": "b_c-2", "bad.zip": "it cannot be u"}
    assert len(warnings) == 1 and "notes.txt" in warnings[0]
    assert file_names(["a/b", "a_b", "Ab c", "ab c"]) == {"a_b": "a_b", "a/b": "a_b_", "Ab c": "Ab c", "ab c": "ab c_"}


def test_empty_folders_are_kept(tmp_path):
    files = {"ann/": "", "ann/bot.py": "", "ann/bin/": "", "ann/logs\\old\\": "", "New folder/": ""}
    unzipped = take(tmp_path, files).endpoint.folder
    copied = intake.copy_submission(unzipped, "copy", lambda: tmp_path / "home").endpoint.folder
    for folder in (unzipped, copied):
        found = {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_dir()}
        assert found == {"bin", "logs", "logs/old"}


@pytest.mark.parametrize("encoding", ["cp437", "utf-8"])
def test_an_unmarked_name_keeps_its_accents(tmp_path, encoding):
    name = "rémi.py".encode(encoding)
    sent = zipped(tmp_path / "sent.zip", {"x" * len(name): ""})
    sent.write_bytes(sent.read_bytes().replace(b"x" * len(name), name))
    assert (intake.copy_submission(sent, "sent", lambda: tmp_path / "home").endpoint.folder / "rémi.py").exists()


@pytest.mark.parametrize("compression", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_damaged_zip_is_refused(tmp_path, compression):
    with zipfile.ZipFile(sent := tmp_path / "sent.zip", "w", compression) as archive:
        archive.writestr("x.py", str(list(range(200))))
    sent.write_bytes((data := sent.read_bytes())[:40] + b"\xff" * 20 + data[60:])
    with pytest.raises(SubmissionRefused, match="cannot be unpacked"):
        intake.copy_submission(sent, "sent", lambda: tmp_path / "home")


def test_a_wrong_bot_toml_is_named_as_it_was_sent(tmp_path):
    with pytest.raises(api.Error, match=r"^sent\.zip/bot\.toml: 'command' must be"):
        take(tmp_path, {"bot.toml": "command = 3"})


def test_a_file_whose_name_cannot_be_a_bots_is_reported(here):
    (here / "sent").mkdir()
    zipped(here / "sent/a\x1b.zip", {"x.py": ""})
    found = api.check(entries="sent", junit="check.xml", progress=False)
    assert found.bots[0].bot == ElementTree.parse("check.xml").find(".//testcase").get("classname") == "a\\x1b"


def test_a_report_holds_no_path_of_the_organisers_and_no_rivals_option(here):
    (here / "sent").mkdir()
    (here / "sent/ann.py").write_text(
        "import json, msgspec, harness\nprint(json, msgspec, harness)\nfrom harness.sdk import Bott"
    )
    (here / "sent/bob.zip").write_text("no zip")
    api.check(entries="sent", option=["ann.depth=2", "bob.key=secret"], case="start", out="checked", progress=False)
    report = (here / "checked/ann.txt").read_text()
    assert "command: python -P" in report and "'json/__init__.py'" in report and "(harness/sdk/__init__.py)" in report
    assert not re.search(r"(?<![\w.])/\w", report)
    assert "Rerun: bridge-harness check ann=./ann.py --option ann.depth=2 --case start\n" in report
