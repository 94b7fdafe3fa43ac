"""Bots that bring their own packages. The packages are made here, so no test needs the network."""

import json
import shutil
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness import api
from harness.bots.specs import parse_bot
from harness.common import machine
from tests.bots.classes import RANDOM, seats
from tests.events.test_versions import NOTING, notes, write
from tests.support import log_lines, write_lines

BOT = "from harness.sdk import *\nimport tiny\ndef version(): return tiny.VERSION\n" + NOTING


def inline(*dependencies, more=""):
    return f"# /// script\n# dependencies = {json.dumps(dependencies)}\n{more}# ///\n{BOT}"


def wheel(folder, version):
    folder.mkdir(parents=True, exist_ok=True)
    about = f"tiny-{version}.dist-info"
    with zipfile.ZipFile(path := folder / f"tiny-{version}-py3-none-any.whl", "w") as archive:
        archive.writestr("tiny.py", f"VERSION = '{version}'")
        archive.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: tiny\nVersion: {version}\n")
        archive.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{about}/RECORD", "")
    return path


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A package index on loopback, with wheels of tiny and only the source of raw. It lists what it is asked for."""
    asked, root = [], tmp_path / "index"
    wheel(root / "tiny", "1.0"), wheel(root / "tiny", "2.0")
    write(root, {"raw/source/setup.py": "raise SystemExit('its code was run')"})
    with tarfile.open(root / "raw/raw-1.0.tar.gz", "w:gz") as archive:
        archive.add(root / "raw/source", "raw-1.0")

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("UV_DEFAULT_INDEX", f"http://127.0.0.1:{server.server_port}")
        for name in ("UV_INDEX", "UV_EXTRA_INDEX_URL", "PIP_EXTRA_INDEX_URL", "http_proxy", "HTTP_PROXY"):
            monkeypatch.delenv(name, raising=False)
        yield asked
        server.shutdown()


def environments():
    return {path: path.stat().st_mtime_ns for path in machine.cache_folder().glob("environments/*/packages.json")}


@pytest.mark.slow
def test_entries_with_conflicting_versions_play_confined_and_a_second_run_builds_nothing(tmp_path, index):
    sent = write(tmp_path / "sent", {"ann.py": inline("tiny==1.0", "bridge-harness")})
    with zipfile.ZipFile(sent / "bob.zip", "w") as archive:
        archive.writestr("bob/bot.py", BOT)
        archive.writestr("bob/requirements.txt", "# As PowerShell saves it.\r\ntiny>=2\r\n".encode("utf-16"))
    options = {"entries": sent, "count": 1, "jobs": 1, "progress": False}
    api.tournament(out=tmp_path / "first", online_builds=True, **options)
    first = log_lines(tmp_path / "first")[0]
    assert [(bot["packages"], bot["trusted"]) for bot in first["bots"]] == [
        ({"tiny": v}, False) for v in ("1.0", "2.0")
    ]
    for deal in log_lines(tmp_path / "first", "deal"):
        assert {note["text"] for note in deal["notes"]} == {"1.0", "2.0"} and not deal["faults"]
    made = environments()
    index.clear()
    api.check(entries=sent, case="start", out=tmp_path / "checked", progress=False)
    assert len(made) == 2 and environments() == made and not index
    assert " 0 failed" in (tmp_path / "checked/bob.txt").read_text()


@pytest.mark.slow
def test_an_entry_that_cannot_be_installed_fails_alone_with_the_installers_reason(tmp_path, index):
    source = {"bot.py": BOT, "lib/setup.py": "raise SystemExit('its code was run')"}
    sent = write(tmp_path / "sent", {"unknown.py": inline("no-such-thing"), "source.py": inline("raw")})
    write(sent / "forced", source | {"requirements.txt": "--no-binary :all:\nraw"})
    write(sent / "editable", source | {"requirements.txt": "-e ./lib"})
    options = {"count": 1, "online_builds": True, "skip_broken": True, "progress": False}
    api.tournament([RANDOM, RANDOM], entries=sent, out=tmp_path / "run", **options)
    reasons = {each["name"]: " ".join(each["reason"].split()) for each in log_lines(tmp_path / "run")[0]["left_out"]}
    assert reasons.keys() == {"unknown", "source", "forced", "editable"}
    assert "no-such-thing was not found" in reasons["unknown"] and "no usable wheels" in reasons["source"]
    assert "its code was run" not in str(reasons) and not environments()


def test_an_entry_downloads_only_with_online_builds(tmp_path, index):
    sent = write(tmp_path / "sent", {"ann.py": inline("tiny")})
    with pytest.raises(api.Error, match=r"(?s)ann did not build.*--online-builds"):
        api.tournament([RANDOM], entries=sent, out=tmp_path / "run", progress=False)
    assert not index


@pytest.mark.slow
def test_resume_logs_an_environment_that_was_made_again_with_other_versions(tmp_path, index):
    bot, run = write(tmp_path / "mine", {"bot.py": inline("tiny")}) / "bot.py", tmp_path / "run"
    api.play(**seats(north=bot), format="teams", out=run, progress=False)
    assert notes(run) == ["2.0"]
    write_lines(run, log_lines(run)[:1])
    shutil.rmtree(machine.cache_folder() / "environments")
    wheel(tmp_path / "index/tiny", "3.0")
    api.resume(run, progress=False)
    assert notes(run) == ["3.0"] and log_lines(run, "bot_changed")[0]["packages"] == {"tiny": "3.0"}


@pytest.mark.slow
def test_a_folder_installs_the_wheels_that_it_brings_and_no_hidden_file_goes_with_them(tmp_path, backend):
    files = {"bot.toml": 'command = ["python3", "src/bot.py"]', "src/bot.py": BOT + "serve(Mine)"}
    files |= {"src/requirements.txt": "-r more.txt\n-f .", "src/more.txt": "--no-index\n-f wheels\ntiny"}
    folder = write(tmp_path / "mine", files)
    wheel(folder / "src/wheels", "1.0")
    api.deal(count=1, output=folder / "src/secret.pbn", progress=False)
    api.play(**seats(north=folder), format="teams", deals=folder / "src/secret.pbn", out=tmp_path / "run")
    assert notes(tmp_path / "run") == ["1.0"] and not list(machine.cache_folder().rglob("secret.pbn"))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("# /// script\n# dependencies = [\n# ///\n", "block is wrong"),
        ('# /// script\n# dependencies = "tiny"\n# ///\n', "block is wrong: Expected `array`"),
        ('# /// script\ndependencies = ["tiny"]\n# ///\n', "needs '# ' before each line"),
        (inline("tiny", more='# requires-python = "<3"\n'), "the referee runs Python 3"),
        (inline("tiny", more='# requires-python = "3.12"\n'), "should be such as"),
        (inline("tiny", more='# [tool.uv.sources]\n# tiny = { path = "x" }\n'), r"\[tool.uv\] is not read"),
    ],
    ids=lambda value: value[-20:],
)
def test_wrong_metadata_is_named(tmp_path, source, message):
    with pytest.raises(api.Error, match=message):
        parse_bot(str(write(tmp_path, {"bot.py": source}) / "bot.py"))


def test_a_bot_that_asks_for_nothing_runs_in_the_referees_environment(tmp_path):
    write(tmp_path, {"bot.py": inline("bridge-harness>=0.1"), "plain.py": BOT, "requirements.txt": "tiny"})
    assert [parse_bot(str(tmp_path / name)).endpoint.requirements for name in ("bot.py", "plain.py")] == [None, None]
