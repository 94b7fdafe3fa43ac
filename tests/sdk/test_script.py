"""A bot's file is run as Python would run it, and Python is the judge."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from harness import api
from harness.bots.house import SYSTEMS
from harness.sdk import __main__ as sdk_command
from reference_bots import __main__ as robots_command
from tests.bots.classes import seats
from tests.support import counted_deals

POOLED = Path(__file__).with_name("pooled.py")
BOT = "\nfrom harness.sdk import Bot\nclass Mine(Bot): pass\n"


def run(folder, *words):
    # A bot that finds its input closed leaves as soon as it has started.
    env = {**os.environ, "BRIDGE_BOT_ADDRESS": "127.0.0.1:0", "BRIDGE_BOT_WATCH_STDIN": "1"}
    done = subprocess.run([sys.executable, *words], cwd=folder, env=env, input=b"", capture_output=True, timeout=60)
    assert (done.returncode, done.stderr.decode()) == (0, "")
    return done.stdout.decode().splitlines()


def as_script(path):
    return run(path.parent, path.name)


def as_bot(path):
    return run(path.parent, "-P", "-u", "-m", "harness.sdk", path.name)


def write(path, source="", ending=""):
    path.parent.mkdir(exist_ok=True)
    path.write_text(textwrap.dedent(source) + ending)
    return path


@pytest.mark.parametrize(
    ("order", "padding"), [((as_script, as_bot), ""), ((as_bot, as_script), "#" * 30_000)], ids=["small", "cached"]
)
def test_a_linked_file_sees_what_a_script_sees_and_shares_its_pickles(tmp_path, order, padding):
    source = """
        from __future__ import annotations
        import __main__, dataclasses, inspect, os, pickle, sys, typing
        import harness.sdk, helper

        @dataclasses.dataclass
        class Model:
            kind: typing.ClassVar[str] = "linear"
            parent: Model | None = None

        print(sys.argv, sys.path[0], __file__, __package__, __doc__, __builtins__, vars(__main__) is globals())
        print(helper.__file__, inspect.getsource(Model), typing.get_type_hints(Model)["parent"] == Model | None)
        if not os.path.exists("model"):
            with open("model", "wb") as file:
                pickle.dump(Model(Model()), file)
        with open("model", "rb") as file:
            print(pickle.load(file) == Model(Model()))
        if __name__ == "__main__":
            print("main")
        """
    write(tmp_path / "real/helper.py")
    (link := tmp_path / "link.py").symlink_to(write(tmp_path / "real/mine.py", source, BOT + padding))
    told = {way: way(link) for way in order}
    assert told[as_script] == [*told[as_bot], "main"] and told[as_bot][-1] == "True"


def test_neighbours_take_the_place_of_standard_modules_just_where_they_would_for_a_script(tmp_path):
    names = ["random", "queue", "select", "token", "numbers", "ctypes", "grpc", "code", "os", "time", "encodings"]
    for name in names:
        write(tmp_path / f"{name}.py", "class Mine: pass")
    write(tmp_path / "email/__init__.py", "from .utils import Mine")
    write(tmp_path / "email/utils.py", "from queue import Mine")
    (tmp_path / "json").mkdir()
    survey = f"""
        import importlib, pickle
        for name in {[*names, "email", "json"]}:
            exec(f"import {{name}} as module")
            mine = getattr(module, "Mine", None)
            print(name, bool(mine), module is importlib.import_module(name), pickle.loads(pickle.dumps(mine)) is mine)
        """
    # A script could not go on to this, for the libraries would be given its neighbours too.
    libraries = """
        import concurrent.futures, multiprocessing, tempfile, urllib.request
        from harness.sdk import double_dummy_tricks

        def in_worker():
            import random, select
            return random.Mine, select.Mine

        if __name__ != "__mp_main__":
            with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                print(pool.submit(in_worker).result() == in_worker())
        """
    expected = as_script(write(tmp_path / "script.py", survey))
    assert {"random True True True", "os False True True", "json False True True"} <= set(expected)
    assert as_bot(write(tmp_path / "mine.py", survey + libraries, BOT)) == [*expected, *expected, "True"]


@pytest.mark.parametrize(("name", "attribute"), [("random", "shuffle"), ("statistics", "mean"), ("rich", "print")])
def test_a_file_named_like_a_library_can_import_that_library(tmp_path, name, attribute):
    assert as_bot(write(tmp_path / f"{name}.py", f"from {name} import {attribute}\nprint('had')", BOT)) == ["had"]


def test_the_bots_beside_it_hide_no_library_and_can_be_imported(tmp_path):
    for name in ("random", "colorsys", "base"):
        write(tmp_path / f"{name}.py", BOT)
    source = "import random, colorsys, base\nprint(*(hasattr(each, 'Mine') for each in (random, colorsys, base)))"
    assert as_bot(write(tmp_path / "mine.py", source, BOT)) == ["False False True"]


def test_pools_at_the_top_of_the_file_work_and_do_not_hold_up_its_exit(tmp_path):
    source = """
        import concurrent.futures, math, multiprocessing
        POOLS = [concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context(m)) for m in ("fork", "spawn")]
        print([pool.submit(math.sqrt, 4).result() for pool in POOLS])
        """
    assert as_bot(write(tmp_path / "mine.py", source, BOT)) == ["[2.0, 2.0]"]


def test_workers_that_would_each_start_more_are_stopped_as_under_a_script(tmp_path):
    source = """
        import concurrent.futures, multiprocessing, os
        def work(): pass
        os.environ["DEPTH"] = os.environ.get("DEPTH", "") + "+"
        assert len(os.environ["DEPTH"]) < 3
        with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(work).result()
        """
    bot = write(tmp_path / "mine.py", source, BOT)
    told = subprocess.run([sys.executable, "-m", "harness.sdk", bot], capture_output=True, text=True)
    assert "bootstrapping phase" in told.stderr and "AssertionError" not in told.stderr


def test_every_kind_of_pool_works_at_the_table(tmp_path):
    api.play(**seats(north=POOLED), out=tmp_path / "run")
    assert json.loads(counted_deals(tmp_path / "run")[0]["notes"][0]["text"]) == [True] * 9
    assert not any("fork()" in path.read_text() for path in tmp_path.glob("run/bots/*")), "gRPC complained"


@pytest.mark.parametrize("command", [sdk_command, robots_command])
@pytest.mark.parametrize("flag", ["-h", "--help"])
def test_help(command, flag, capsys):
    command.main([flag])
    assert "HOST:PORT" in capsys.readouterr().out


def test_a_wrong_robot_is_told_the_right_ones():
    with pytest.raises(SystemExit, match=f"no house robot 'starters'. Choose from: {', '.join(SYSTEMS)}"):
        robots_command.main(["starters"])


def test_a_clash_of_names_changes_no_import_outside_the_bots_own_modules(tmp_path):
    write(tmp_path / "queue.py", "class Queue: pass")
    write(tmp_path / "helper.py", "from queue import Queue")
    source = """
        import builtins, logging.handlers, queue, sys, helper
        print(helper.Queue is queue.Queue, hasattr(queue.Queue, "put"), hasattr(logging.handlers.queue.Queue, "put"))
        print(builtins.__import__.__module__, sys.modules["queue"] is logging.handlers.queue)
        """
    assert as_bot(write(tmp_path / "mine.py", source, BOT)) == ["True False True", "builtins True"]
