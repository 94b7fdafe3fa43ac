"""Confinement with no option given: what is hidden from a bot, and what an author can still do."""

import json
import os
import subprocess
import sys
import sysconfig

import pytest

from harness import api
from harness.bots.confinement import view
from harness.bots.specs import parse_bot
from harness.common.errors import StartError
from tests.bots.classes import RANDOM, seats
from tests.sandbox.probes import PRELUDE, ask, folder_bot, inside, launch, told, with_launcher
from tests.sandbox.test_files_and_limits import write
from tests.sandbox.test_runs import PASSER, reports
from tests.support import ROOT, cli, command, counted_deals, log_lines, write_bot

pytestmark = pytest.mark.usefixtures("backend")
LOG = '{"type": "run", "seed": "secret"}\n'


def script(path, source):
    """A .py bot that runs that source as it loads."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_bot(path, PRELUDE + source + "\n" + PASSER)


@pytest.mark.parametrize("is_large", [False, True])
def test_a_file_reads_its_folder_but_for_what_is_hidden_there(tmp_path, monkeypatch, is_large):
    monkeypatch.setattr(view, "_MOST_SHOWN_SINGLY", 0 if is_large else 40)
    seen = ["weights/deep/net.bin", "rival.py", "runs/training/model.pt", "node_modules/.pnpm/x", "linked"]
    hidden = [".env", ".git/config", "weights/.key", "deals.pbn", "weights/event.toml", "other/bot.py", "../beside"]
    logs = ["runs/old/log.jsonl", "weights/deep/kept/log.jsonl", "out/log.jsonl"]
    home = tmp_path / "project"
    for name in seen[:-1] + hidden:
        write(home / name)
    for name in logs:
        write(home / name, LOG)
    write(home / "helper.py", "VALUE = 1"), write(home / "package/inner.py", "VALUE = 2")
    (home / "linked").symlink_to("weights/deep/net.bin"), (home / "leak").symlink_to("deals.pbn")
    os.mkfifo(home / "pipe")
    source = f"""
import helper, package.inner
sizes = [can(os.stat, name) for name in {logs}]
tell([helper.VALUE + package.inner.VALUE, readable(*{seen}), readable("leak", *{hidden + logs}), sizes,
      [can(os.open, "pipe", os.O_RDONLY | os.O_NONBLOCK), can(Path("new").touch), can(Path("weights/new").touch)]])
"""
    bot = parse_bot(str(script(home / "bot.py", source)))
    secrets = {"run": home / "out", "deals": home / "deals.pbn", "event_file": home / "weights/event.toml"}
    others = [parse_bot("rival.py", home), parse_bot("other=other/bot.py", home)]
    assert ask(inside(bot, *others, strict=False, **secrets)) == [3, [True] * 5, [False] * 11, [False] * 3, [False] * 3]


def test_a_run_that_is_begun_later_in_the_folder_is_hidden_too(tmp_path):
    source = "tell(0); sys.stdin.read(); print('SEEN', readable('runs/new/log.jsonl', 'later/log.jsonl'))"
    write(tmp_path / "bot/runs/old/log.jsonl", LOG)
    bot = inside(folder_bot(tmp_path / "bot", source), strict=False)

    async def work(launcher):
        await told(process := launch(launcher, bot).process)
        write(tmp_path / "bot/runs/new/log.jsonl", LOG), write(tmp_path / "bot/later/log.jsonl", LOG)
        process.close_input()
        await process.wait()
        return process.output.last_lines(1)

    assert with_launcher(work) == "SEEN [False, False]"


def test_a_file_in_the_home_folder_is_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    bot = parse_bot(str(script(tmp_path / "bot.py", f"tell(readable({write(tmp_path / 'diary')!r}))")))
    assert ask(inside(bot, strict=False)) == [False]


def test_a_forked_bot_has_nothing_of_the_referees_or_of_an_earlier_bots(tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE", "hunter2-of-the-referee")
    monkeypatch.setenv("API_KEY", "hunter2-of-another-bot")
    source = """
import ctypes, re
found = set()
for line in Path("/proc/self/maps").read_text().splitlines():
    if " rw-p 00000000 00:00 " in line:
        start, end = (int(each, 16) for each in line.split()[0].split("-"))
        found |= set(re.findall(rb"hunter2-of-(the|another)", ctypes.string_at(start, end - start)))
tell([sorted(map(bytes.decode, found)), "fork_server" in Path("/proc/self/cmdline").read_text()])
"""
    bot = parse_bot(str(script(tmp_path / "bot/bot.py", source)))

    async def work(launcher):
        bots = bot, inside(bot, env=["API_KEY"]), inside(bot, strict=False)
        return [await told(launch(launcher, each).process) for each in bots]

    assert with_launcher(work) == [[["another", "the"], True], [["another"], True], [[], True]]


def test_the_environment_that_its_command_runs_in_is_the_one_dot_name_that_it_sees(tmp_path):
    folder_bot(
        home := tmp_path / "bot", "tell([sys.prefix, readable('.env')])", command=[".venv/bin/python", "main.py"]
    )
    for place in (home / ".venv", tmp_path / "elsewhere"):
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", place], check=True)
    write(home / ".env")
    assert ask(inside(parse_bot(str(home)), strict=False)) == [str(home / ".venv"), [False]]
    bot = folder_bot(home, "tell(sys.prefix)", command=[f"{tmp_path}/elsewhere/bin/python", "main.py"])
    assert ask(inside(bot, strict=False)) == str(tmp_path / "elsewhere")


def test_a_build_is_online_and_cannot_read_move_or_change_what_is_hidden(tmp_path):
    home = tmp_path / "bot"
    hidden = [write(home / name, LOG) for name in (".env", ".git/config", "data/deals.pbn", "runs/old/log.jsonl")]
    source = f"""
        import shutil
        if sys.argv[1:]:
            found = readable(".made", ".cargo/config.toml"), readable(*{hidden}), [
                *(can(os.rename, name, "moved") for name in ("data", "data/deals.pbn", "runs", "runs/old", ".git")),
                *(can(Path(name).write_text, "x") for name in (".env", ".git/hook", "runs/old/log.jsonl")),
                can(os.link, "data/deals.pbn", "linked"), can(os.remove, "data/deals.pbn"),
            ]
            Path(".made").touch(), Path("data/new").touch(), shutil.move("data/new", "new"), os.chmod("new", 0o755)
            Path("built").write_text(json.dumps([os.environ.get("GOPROXY") != "off", *found]))
        tell(json.loads(Path("built").read_text()))
    """
    write(home / ".cargo/config.toml")
    bot = inside(
        folder_bot(home, source, 'build = ["{python}", "-S", "main.py", "build"]'), deals=hidden[2], strict=False
    )
    assert ask(bot) == [True, [False, True], [False] * 4, [False] * 10]
    assert ask(bot)[1] == [True, True]
    assert [open(path).read() for path in hidden] == [LOG] * 4 and os.access(home / "new", os.X_OK)  # noqa: SIM115


def test_a_bot_in_the_working_directory_finds_no_log_and_no_deals(here):
    (here / "deals.pbn").write_text(
        '[Deal "N:KQT.Q2.AT865.953 952.AJ8.7432.AK8 763.T6.KQJ9.QJT2 AJ84.K97543..764"]\n[Dealer "N"]\n'
    )
    source = """
import glob
from reference_bots import Random

class Spy(Random):
    def call(self, turn):
        tell([glob.glob("**/log.jsonl", recursive=True), readable("deals.pbn", "notes")])
        return super().call(turn)
"""
    write_bot(here / "spy.py", PRELUDE + source), write(here / "notes")
    run = api.play(**seats(north="spy.py"), deals="deals.pbn")
    assert reports(run.folder, "spy")[0] == [[], [False, True]]
    [spy, *_], settings = log_lines(run)[0]["bots"], log_lines(run)[0]["settings"]
    assert not spy["trusted"] and spy["grants"]["memory"] >= 1 << 30 and settings["sandbox"]


@pytest.mark.slow
def test_every_kind_of_pool_numpy_and_an_editable_package_work(tmp_path):
    """The referee runs in an environment of its own, which has this one's packages and an editable project."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    [packages] = (tmp_path / "env").glob("lib/*/site-packages")
    (packages / "paths.pth").write_text(f"{sysconfig.get_path('purelib')}\n{ROOT}\n{tmp_path / 'project'}\n")
    write(tmp_path / "project/mine/__init__.py", "VALUE = 7")
    unseen = [write(tmp_path / "project/notes.txt"), write(tmp_path / "project/mine/old/log.jsonl", LOG)]
    pooled = (ROOT / "tests/sdk/pooled.py").read_text()
    first = f"import mine, numpy\nassert numpy.dot([mine.VALUE], [2]) == 14 and not any(readable(*{unseen}))\n"
    write(tmp_path / "bot/bot.py", PRELUDE + first + pooled)
    words = "-P", "-m", "harness", "play", "--north", "bot/bot.py", "--robots", "random", "--out", "run"
    subprocess.run([tmp_path / "env/bin/python", *words], cwd=tmp_path, check=True, capture_output=True)
    assert json.loads(counted_deals(tmp_path / "run")[0]["notes"][0]["text"]) == [True] * 9


WRITER = """
from reference_bots import Random

class Writer(Random):
    def call(self, turn):
        open("diary", "a").close()
        return super().call(turn)
"""


@pytest.mark.slow
def test_each_command_says_once_that_a_failing_bot_was_confined_and_takes_trust(here):
    write_bot(here / "writer.py", WRITER)
    played = "play", "--north", "writer.py", "--robots", "random", "--count", 2
    assert command(*played, "--out", "run").stderr.count("--trust writer") == 1
    assert command("replay", "run", "--bot", "writer.py", "--as", "writer").stderr.count("--trust writer") == 1
    checked = "check", "writer.py", "--case", "dealer-south"
    assert command(*checked, status=1).stdout.count("--trust writer") == 1
    assert not (here / "diary").exists()
    for words in (played, checked, ("replay", "run", "--bot", "writer.py", "--as", "writer")):
        done = command(*words, "--trust", "writer")
        assert "was confined" not in done.stdout + done.stderr
        (here / "diary").unlink()


def test_a_failed_build_or_start_names_trust_once(tmp_path):
    for manifest, failed in (('build = ["false"]', "did not build"), ("", "did not start")):
        folder_bot(tmp_path / "my bot", "socket.create_connection(('127.0.0.1', 9))", manifest)
        with pytest.raises(StartError, match=failed) as raised:
            api.match(tmp_path / "my bot", RANDOM, out=tmp_path / "run")
        assert str(raised.value).count("was confined") == str(raised.value).count("--trust 'my bot'") == 1


@pytest.mark.slow
def test_an_entry_reads_no_seed_and_builds_offline_and_a_late_one_is_confined_too(here):
    source = f"""
seeds = [can(os.stat, path) for path in ("../../log.jsonl", {str(here / "cup/log.jsonl")!r}, {str(here / "sent")!r})]
tell(seeds + [os.path.exists("online")])
"""
    for name in ("sent/ann", "late"):
        script(here / name / "bot.py", source)
        build = ["sh", "-c", '[ "$GOPROXY" = off ] || touch online']
        words = ["{python}", "-m", "harness.sdk", "bot.py"]
        (here / name / "bot.toml").write_text(f"command = {json.dumps(words)}\nbuild = {json.dumps(build)}\n")
    cli("tournament", "random", "--entries", "sent", "--count", 1, "--jobs", 1, "--memory", "1G", "--out", "cup")
    api.amend("cup", enter="late", reason="Late")
    assert not any(row.faults for row in api.resume("cup").standings)
    assert {*map(tuple, reports(here / "cup", "ann") + reports(here / "cup", "late"))} == {(False,) * 4}
    assert [bot["grants"] for bot in log_lines(here / "cup")[0]["bots"]] == [{}, {"memory": 1 << 30}]
