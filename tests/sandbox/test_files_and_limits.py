"""The files that a confined process can reach, and its limits.

A probe also runs unconfined or granted, to show that it can succeed.
"""

import asyncio
import os
import shutil
import socket
import sys
from pathlib import Path

import pytest

from harness.bots.confinement import runtimes
from harness.bots.endpoints import Program
from harness.bots.forks import start_variables
from harness.bots.process_tree import descendants
from harness.bots.specs import parse_bot
from harness.common.errors import StartError
from tests.sandbox.probes import PRELUDE, altered, ask, end_of, folder_bot, inside, launch, told, with_launcher
from tests.support import ROOT

pytestmark = pytest.mark.usefixtures("backend")


class Adapter(Program):
    """As for Blue Chip, what is run is not the bot's own command."""

    words = ("{python}", "-S", "main.py")


def write(path, text="secret"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return str(path)


def program(path, text):
    write(path, f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def test_a_bot_reads_its_folder_and_the_packages_but_not_what_is_around_them(tmp_path):
    seen = [write(tmp_path / "é bot/weights"), str(ROOT / "harness/common/errors.py")]
    unseen = [write(tmp_path / "beside"), str(ROOT / "pyproject.toml"), "link", "../beside"]
    bot = folder_bot(tmp_path / "é bot", f"tell(readable(*{seen + unseen}))")
    (tmp_path / "é bot/link").symlink_to(tmp_path / "beside")
    assert ask(bot) == [True] * 6
    assert ask(inside(bot)) == [True] * 2 + [False] * 4


def test_a_folder_reached_through_links_works(tmp_path):
    folder_bot(tmp_path / "disk/bots/one", "tell(readable('bot.toml'))")
    (tmp_path / "hop").symlink_to("disk")
    (tmp_path / "bots").symlink_to(tmp_path / "hop/bots")
    assert ask(inside(parse_bot(str(tmp_path / "bots/one")))) == [True]


def test_only_the_scratch_folders_are_writable_and_they_start_empty(tmp_path):
    source = """
        found = os.listdir(os.environ["TMPDIR"]) + os.listdir("/dev/shm") + list(map(str, Path("/tmp").glob("mark")))
        places = [".", "/", "/dev", os.environ["HOME"], "/tmp", "/dev/shm"]
        tell([found, [can(Path(place, "mark").touch) for place in places]])
        sys.stdin.read()
    """
    bot = inside(folder_bot(tmp_path / "bot", source))

    async def work(launcher):
        # The second starts while the first is still there.
        return [await told(launch(launcher, bot).process) for _ in range(2)]

    assert with_launcher(work) == [[[], [False] * 3 + [True] * 3]] * 2


def test_a_seat_has_no_capabilities_and_no_descriptor_but_its_own_three(tmp_path):
    source = 'tell([Path("/proc/self/status").read_text(), sorted(os.listdir("/proc/self/fd"))])'
    status, descriptors = ask(inside(folder_bot(tmp_path / "bot", source)))
    assert "CapEff:\t0000000000000000" in status and "NoNewPrivs:\t1" in status
    assert descriptors == ["0", "1", "2", "3"]


def test_the_environment_is_clean_but_for_the_manifest_and_the_grants(tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE", "not-for-bots")
    monkeypatch.setenv("API_KEY", "granted-key")
    source = "tell(dict(os.environ)); sys.stdin.read()"
    bot = inside(folder_bot(tmp_path / "bot", source, 'env = { STYLE = "bold" }'), env=["API_KEY"])

    async def work(launcher):
        process = launch(launcher, bot).process
        env, pids = await told(process), [process.pid, *descendants(process.pid)]
        return env, *([Path(f"/proc/{pid}/{name}").read_text() for pid in pids] for name in ("cmdline", "environ"))

    env, command_lines, environments = with_launcher(work)
    assert (env.pop("STYLE"), env.pop("API_KEY")) == ("bold", "granted-key")
    usual = {"PATH", "HOME", "TMPDIR", "LANG", "PYTHONUSERBASE", *start_variables()}
    assert {name for name in env if not name.startswith("BRIDGE_") and "THREADS" not in name} <= usual
    assert "not-for-bots" not in str(environments) and "granted-key" not in str(command_lines)
    # The supervisor and bubblewrap run unconfined, so a variable such as LD_PRELOAD must not reach them.
    assert sum("STYLE" in each for each in environments) == 1


@pytest.mark.parametrize("listens_first", [False, True])
@pytest.mark.slow
def test_a_link_in_place_of_its_socket_leads_the_referee_nowhere(tmp_path_factory, tmp_path, listens_first):
    other = str(tmp_path_factory.mktemp("s") / "s")
    source = f"""
        import signal
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
        path = os.environ["BRIDGE_BOT_ADDRESS"][5:]
        if {listens_first}:
            server = socket.create_server(path, family=socket.AF_UNIX)
            server.accept()
            os.unlink(path)
        os.symlink({other!r}, path)
        tell(can(os.rename, os.path.dirname(path), "/tmp/moved"))
        sys.stdin.read()
    """
    bot = inside(folder_bot(tmp_path / "bot", source))

    def dial(path):
        with socket.socket(socket.AF_UNIX) as line:
            return line.connect_ex(path) == 0

    async def work(launcher):
        launched = launch(launcher, bot)
        async with asyncio.timeout(60):
            while listens_first and not dial(launched.address[5:]):
                await asyncio.sleep(0.01)
        assert await told(launched.process) is False
        await asyncio.sleep(0.6)
        return dial(launched.address[5:])

    with socket.create_server(other, family=socket.AF_UNIX) as server:
        assert with_launcher(work) is listens_first
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_command_sees_the_files_that_it_names_and_not_the_working_directory(tmp_path):
    write(tmp_path / "main.py", PRELUDE + "tell(readable('weights', 'notes'))")
    write(tmp_path / "weights"), write(tmp_path / "notes")
    bot = parse_bot(f"cmd:{sys.executable} -S main.py weights", tmp_path)
    assert ask(bot) == [True, True]
    assert ask(inside(bot, run=tmp_path / "runs")) == [True, False]


def test_granted_paths_are_readable_and_not_writable(tmp_path):
    paths = [write(tmp_path / "models/big"), write(tmp_path / "book"), write(tmp_path / "other")]
    bot = folder_bot(tmp_path / "bot", f"tell([readable(*{paths}), [can(open, path, 'a') for path in {paths[:2]}]])")
    assert ask(inside(bot, read=[str(tmp_path / "models"), paths[1]])) == [[True, True, False], [False, False]]


def test_the_cache_of_solves_is_covered_inside_a_granted_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    paths = [write(tmp_path / "cache/model"), write(tmp_path / "cache/bridge-harness/solves/solves.sqlite")]
    bot = folder_bot(tmp_path / "bot", f"tell(readable(*{paths}))")
    assert (ask(bot), ask(inside(bot, read=[str(tmp_path / "cache")]))) == ([True, True], [True, False])
    with pytest.raises(StartError, match="the cache of double-dummy results"):
        ask(inside(bot, read=paths[1:]))


def test_a_runtime_under_a_home_is_shown_without_the_home_or_the_secrets_in_it(tmp_path, monkeypatch):
    runtimes._look_up.cache_clear()
    home = tmp_path / "home"
    runtime = home / ".tool/versions/1"
    paths = [write(runtime / "lib/jrt-fs.jar"), write(home / "diary"), write(runtime / "deals.pbn")]
    rival = folder_bot(runtime / "rival")
    paths += [str(runtime / "rival/main.py")]
    program(runtime / "bin/homely", f'exec {sys.executable} -S "$@"')
    # A version manager, whose stand-in needs all of the home.
    program(home / ".tool/shims/homely", f'cat {home}/diary && exec {runtime}/bin/homely "$@"')
    program(home / ".tool/bin/tool", f"echo {runtime}/bin/$2")
    monkeypatch.setenv("PATH", f"{home}/.tool/shims:{os.environ['PATH']}")
    bot = folder_bot(tmp_path / "bot", f"tell(readable(*{paths}))", command=["homely", "main.py"])
    assert ask(bot) == [True] * 4
    assert ask(inside(bot, rival, deals=runtime / "deals.pbn")) == [True, False, False, False]
    # An adapter's client gets its runtime too.
    adapter = altered(bot, Adapter, command=("homely",))
    assert ask(inside(adapter))[:2] == [True, False]
    with pytest.raises(StartError, match="Choose another --out"):
        ask(inside(bot, run=runtime / "run"))


@pytest.mark.slow
def test_a_manifest_cannot_bring_other_files_into_view(tmp_path, monkeypatch):
    diary = write(tmp_path / "home/diary")
    program(tmp_path / "home/bin/deploy", "true")
    monkeypatch.setenv("PATH", f"{tmp_path}/home/bin:{os.environ['PATH']}")
    bot = folder_bot(tmp_path / "bot", f"tell(readable({diary!r}, '{tmp_path}/home/bin/deploy'))")
    # Folders dressed up as runtimes: its own, and one that an earlier event left.
    for fake in (tmp_path / "bot", tmp_path / "old"):
        write(fake / "lib/python3/os.py"), program(fake / "bin/python", "true")
        (fake / "share").symlink_to(tmp_path / "home")
    for named in ("deploy", diary, f"{tmp_path}/home/bin/deploy", "bin/python", "../old/bin/python"):
        assert ask(inside(altered(bot, Adapter, command=(named,)))) == [False, False], named
    assert ask(inside(bot, read=[str(tmp_path / "home")])) == [True, True]


def test_a_bots_own_virtual_environment_finds_its_interpreter(tmp_path):
    bot = folder_bot(tmp_path / "bot", "tell(sys.prefix)", command=[".venv/bin/python", "main.py"])
    builds = altered(bot, build=("{python}", "-m", "venv", "--without-pip", ".venv"))
    assert ask(inside(builds)) == str(tmp_path / "bot/.venv")


def test_a_copied_interpreter_finds_the_installation_that_it_came_from_and_nothing_else(tmp_path):
    paths = [write(tmp_path / "python/lib/python3/os.py"), write(tmp_path / "home/lib/diary")]
    bot = folder_bot(tmp_path / "bot", f"tell(readable(*{paths}))", command=[".venv/bin/python", "main.py"])
    program(tmp_path / "bot/.venv/bin/python", f'exec {sys.executable} -S "$@"')
    for home, seen in ("python", [True, False]), ("home", [False, False]):
        write(tmp_path / "bot/.venv/pyvenv.cfg", f"home = {tmp_path / home}/bin\nversion = 3.12.1\n")
        assert ask(inside(bot)) == seen
    write(tmp_path / "bot/.venv/pyvenv.cfg", f"home = {tmp_path}/python/bin\n")
    found = runtimes.find_runtimes(["../bot/.venv/bin/python"], tmp_path / "bot", [tmp_path / "bot"], False)
    assert found.paths and all(path.is_relative_to(tmp_path / "python") for path in found.paths)


HOGS = {
    "itself": "kept = b'x' * (96 << 20)",
    "children": "os.fork(), os.fork(); kept = b'x' * (24 << 20)",
    "scratch": "[Path(each, str(n)).write_bytes(bytes(24 << 20)) for n, each in enumerate(SCRATCH)]",
    "memfd": "file = os.memfd_create(''); [os.write(file, bytes(1 << 20)) for _ in range(60)]",
}


@pytest.mark.parametrize("hog", HOGS)
def test_a_bot_over_its_memory_is_stopped(tmp_path, hog):
    bot = folder_bot(
        tmp_path / "bot", f"SCRATCH = '/tmp', os.environ['HOME'], '/dev/shm'\n{HOGS[hog]}\ntime.sleep(100)"
    )
    assert end_of(inside(bot, memory=64 << 20)) == "was stopped for using more than its 64 MiB of memory"


def test_memory_that_is_only_reserved_or_is_shared_by_forks_is_not_held_against_it(tmp_path):
    source = (
        "import mmap; space = mmap.mmap(-1, 1 << 30); kept = b'x' * (30 << 20); os.fork(), os.fork(); time.sleep(0.5)"
    )
    assert end_of(inside(folder_bot(tmp_path / "bot", source), memory=64 << 20)) == "exited with status 0"


def test_a_bot_with_too_many_processes_is_stopped(tmp_path):
    script = "i=0; while [ $i -lt 520 ]; do sleep 100 & i=$((i+1)); done; wait"
    bot = folder_bot(tmp_path / "bot", command=["sh", "-c", script])
    assert end_of(inside(bot, memory=400 << 20)) == "was stopped for running more than 512 processes"


def test_a_signal_is_reported_as_outside(tmp_path):
    bot = folder_bot(tmp_path / "bot", "os.kill(os.getpid(), 9)")
    assert end_of(inside(bot)) == end_of(bot) == "was killed by SIGKILL"


def test_a_bot_gets_time_to_act_on_sigterm_and_leaves_no_descriptor(tmp_path):
    source = """
        import signal
        signal.signal(signal.SIGTERM, lambda *_: (time.sleep(0.05), sys.exit(7)))
        server = socket.create_server(os.environ["BRIDGE_BOT_ADDRESS"][5:], family=socket.AF_UNIX)
        tell(0)
        time.sleep(100)
    """
    bot = inside(folder_bot(tmp_path / "bot", source))

    async def work(launcher):
        before = set(os.listdir("/proc/self/fd"))
        process = launch(launcher, bot).process
        await told(process)
        process.stop(0.01)
        await process.wait()
        return process.describe_end(), set(os.listdir("/proc/self/fd")) - before

    assert with_launcher(work) == ("exited with status 7", set())


@pytest.mark.slow
def test_a_build_writes_its_own_folder_and_cache_alone_and_is_offline_unless_asked(tmp_path):
    secret = write(tmp_path / "deals.pbn")
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = f"""
            if sys.argv[1:]:
                mark = Path.home() / "mark"
                found = [*readable({secret!r}, mark), can(dial, {server.getsockname()})]
                mark.touch(), can(Path("../planted").touch)
                Path("built").write_text(json.dumps(found))
            tell(json.loads(Path("built").read_text()))
        """
        bot = folder_bot(tmp_path / "bot", source, 'build = ["{python}", "-S", "main.py", "build"]')
        assert ask(inside(bot)) == [False, False, False]
        assert ask(inside(bot, online=True)) == [False, True, True]
        assert ask(inside(bot, read=[secret], network=True)) == [True, True, True]
        shutil.copytree(tmp_path / "bot", tmp_path / "other")
        assert ask(inside(parse_bot(str(tmp_path / "other")))) == [False, False, False]
    assert not (tmp_path / "planted").exists()


def test_a_build_borrows_packages_but_cannot_change_them_or_read_the_tokens_beside_them(tmp_path, monkeypatch):
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    crate, token = write(tmp_path / "cargo/registry/crate"), write(tmp_path / "cargo/credentials.toml")
    source = f"""
        if sys.argv[1:]:
            Path("built").write_text(json.dumps([*readable({crate!r}, {token!r}), can(open, {crate!r}, "a")]))
        tell([json.loads(Path("built").read_text()), readable({crate!r})])
    """
    bot = folder_bot(tmp_path / "bot", source, 'build = ["{python}", "-S", "main.py", "build"]')
    assert ask(inside(bot)) == [[True, False, False], [False]]


@pytest.mark.slow
def test_folders_nested_too_deeply_for_python_are_removed(tmp_path):
    source = "os.chdir(os.environ['TMPDIR']); [(os.mkdir('d'), os.chdir('d')) for _ in range(1100)]; tell(0)"
    bot = inside(folder_bot(tmp_path / "bot", source))

    async def work(launcher):
        await told(process := launch(launcher, bot).process)
        await process.wait()
        return os.listdir(launcher.folder)

    assert with_launcher(work) == []
