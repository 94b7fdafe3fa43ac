"""Machines and names that are unusual, and must still give no traceback."""

import errno
import fcntl
import os

import pytest

from harness import api
from harness.runs.log import LogWriter
from harness.sdk import Bot
from tests.support import cli, command


def without(folder, module):
    """The environment of a Python that was built without that module."""
    (folder / "sitecustomize.py").write_text(f"import sys\nsys.modules[{module!r}] = None\n")
    return {"PYTHONPATH": str(folder)}


def test_a_python_without_sqlite_solves_without_the_cache(tmp_path):
    match = "match", "beginner", "random", "--count", 1, "--bidding-only", "--seed", 1, "--out", tmp_path / "run"
    cli(*match, env=without(tmp_path, "_sqlite3"))
    assert api.verify(tmp_path / "run").ok


def test_a_module_that_is_needed_is_named(tmp_path):
    done = cli(
        "match", "beginner", "random", "--bidding-only", cwd=tmp_path, env=without(tmp_path, "_ctypes"), status=2
    )
    assert "module ctypes" in done.stderr and "Traceback" not in done.stderr


class Passer(Bot):
    version = "v\udc80"

    def call(self, turn):
        return turn.legal_calls[0]


def passed_out(out):
    return api.match(("zed", Passer), ("amy", Passer), count=1, bidding_only=True, out=out, progress=False)


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_still_has_one_writer(tmp_path, monkeypatch, number):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", refuse)
    assert passed_out(tmp_path).is_finished
    log = tmp_path / "log.jsonl"
    first, second = LogWriter.reopen(log), LogWriter.reopen(log)
    first.write(b'{"type":"first"}\n')
    with pytest.raises(api.Error, match="Another referee is writing"):
        second.write(b'{"type":"second"}\n')
    first.close(), second.close()
    assert log.read_bytes().endswith(b'{"type":"first"}\n')


@pytest.mark.parametrize("escape", ["\\udc80", "\\uDC80"])
def test_a_name_with_a_lone_surrogate_in_a_log(tmp_path, escape):
    log = passed_out(tmp_path).folder / "log.jsonl"
    log.write_text(log.read_text().replace("zed", f"z{escape}"))
    assert "z\\udc80" in command("verify", tmp_path).stdout
    for name in ("z\udc80", "amy"):
        assert api.replay(tmp_path, name, bot=Passer, progress=False).decisions == 4


def test_a_name_with_a_lone_surrogate_is_refused(tmp_path):
    assert "cannot be a bot's name" in command("match", "z\udc80=random", "random", "--out", tmp_path, status=2).stderr


def test_indented_json_is_not_called_something_else(tmp_path):
    (path := tmp_path / "result.json").write_text('{\n  "type": "run"\n}\n')
    assert "indented JSON" in command("report", path, status=2).stderr


def test_a_log_with_old_mac_line_ends_is_not_taken_for_an_empty_one(tmp_path):
    log = passed_out(tmp_path).folder / "log.jsonl"
    log.write_bytes(saved := log.read_bytes().replace(b"\n", b"\r"))
    assert "carriage returns" in command("verify", tmp_path, status=2).stderr
    with pytest.raises(api.Error, match="already holds a run"):
        passed_out(tmp_path)
    assert log.read_bytes() == saved
