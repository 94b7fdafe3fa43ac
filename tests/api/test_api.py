"""The API as a researcher uses it."""

import asyncio
import io
import json
import os
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import api
from harness.protocol import bot_pb2 as pb
from harness.rules import Auction, Deal
from harness.sdk import Bot
from tests.support import ROOT, cli, counted_deals, log_lines, puppet

STORED = ROOT / "tests/fixtures/version-1"
CHANCER = """
from harness.sdk import Action, Bot

class Chancer(Bot):
    def call(self, turn):
        return Action(turn.random.choice(turn.legal_calls[:1] * 3 + turn.legal_calls[:3]), self.seating.options["say"])

    async def play(self, turn):
        return turn.random.choice(turn.legal_cards)
"""


class Meek(Bot):
    def act(self, turns):
        return [(turn.legal_calls or turn.legal_cards)[0] for turn in turns]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_a_class_gives_the_same_result_as_its_file(tmp_path, capfd):
    (tmp_path / "chancer.py").write_text(CHANCER)
    exec(CHANCER, names := {"__name__": "notebook"})
    common = {"count": 6, "seed": 7, "options": {"mine": {"say": 1.5}}, "progress": False}
    here = api.match(("mine", names["Chancer"]), Meek, **common)
    there = api.match(("mine", tmp_path / "chancer.py"), Meek, **common)
    assert capfd.readouterr() == ("", "")
    assert counted_deals(here.folder) == counted_deals(there.folder) and here.to_json() == there.to_json()
    assert [bot["trusted"] for run in (here, there) for bot in log_lines(run.folder)[0]["bots"]] == [
        True,
        True,
        os.environ["BRIDGE_HARNESS_SANDBOX"] == "off",
        True,
    ]
    assert here.to_json() == json.loads(cli("resume", here.folder, "--json").stdout)
    assert api.verify(here).ok and here.standings[0].faults == 0
    first = next(here.deals())
    assert (first.board, first.room, first.players.N, first.explanations[0].text) == (1, "open", "mine", "1.5")
    assert (
        isinstance(first.deal, Deal) and isinstance(first.auction, Auction) and first.auction.contract == first.contract
    )


@pytest.mark.parametrize("format", ["teams", pytest.param("rubber", marks=pytest.mark.slow)])
@pytest.mark.unconfined
def test_turns_are_the_views_that_were_sent(tmp_path, format):
    (heard := tmp_path / "heard").mkdir()
    bot = puppet("spy")[0]
    options = {"spy": {"record": heard, "explain": "é", "misdeed": "illegal", "action": 9}}
    seats = dict.fromkeys(("north", "east", "south", "west"), bot)
    run = api.play(
        **seats, format=format, count=3 if format == "teams" else 1, options=options, max_faults=999, seed="t"
    )

    def spelt(turn):
        turn.view.deal_id = 0
        return turn.SerializeToString(deterministic=True)

    requests = [pb.PlayRequest.FromString(bytes.fromhex(x)) for p in heard.iterdir() for x in p.read_text().split()]
    sent = sorted(spelt(turn) for request in requests for turn in request.turns.turns)
    given = [(deal, turn, choice) for deal in run.deals() for turn, choice in deal.turns()]
    assert sorted(spelt(turn._turn) for _, turn, _ in given) == sent
    assert any(turn.explanations for _, turn, _ in given) and all(deal.faults for deal in run.deals())
    assert all(
        str(choice) == [*map(str, deal.auction.calls), *deal.play][turn.action_number] for deal, turn, choice in given
    )


def test_turns_leave_out_what_the_referee_played_for_a_forfeiter():
    class Broken(Meek):
        def act(self, turns):
            raise ValueError

    run = api.tournament([Broken, "beginner"], format="single", count=3, max_faults=0, progress=False)
    asked = {(deal.unit, deal.players[turn.seat.value]) for deal in run.deals() for turn, _ in deal.turns()}
    assert asked == {(1, "Broken"), (1, "beginner"), (2, "beginner"), (3, "beginner")}


def test_a_stored_run_opens_into_pandas_and_every_other_reader(tmp_path):
    pandas = pytest.importorskip("pandas")
    run = api.open_run(str(STORED / "teams"))
    frame = pandas.DataFrame(run.rows())
    api.export(run, "csv", tmp_path / "run.csv")
    assert frame["score_ns"].tolist() == pandas.read_csv(tmp_path / "run.csv")["score_ns"].tolist()
    assert len(frame) == len(list(run.deals())) == 6 and run.standings[0].name == "beginner" and run.is_finished
    assert "Standings" in repr(run) and "<td>beginner</td>" in run._repr_html_()
    assert api.export(run, "pbn").count("[Deal ") == 6 and api.ladder(run, include_house=True).ratings[0].name
    assert api.open_run(STORED / "single").totals.EW == 190
    assert api.new_bot(tmp_path / "new", lang="go").name == "bot.go"


def test_numpys_values_and_any_iterable_of_bots_are_taken():
    numpy = pytest.importorskip("numpy")
    field = dict(zip(names := numpy.array(["a", "b"]), [Meek, Meek], strict=True))
    run = api.tournament(field, count=numpy.int64(1), progress=False)
    assert api.amend(run, reason=names[0], penalty=(names[0], numpy.int64(1)), progress=False).standings[0].name == "b"
    assert api.report(run, board=numpy.int64(1)).exists()
    assert [each.bot for each in api.check(iter(field.items()), case="start", progress=False).bots] == ["a", "b"]


def test_a_class_is_checked():
    class Revoker(Meek):
        def act(self, turns):
            return [turn.legal_calls[0] if turn.legal_calls else next(iter(turn.hand)) for turn in turns]

    assert {case.status for case in api.check(Meek, progress=False).cases} == {"pass"}
    found = api.check(Revoker, case="*follow*", progress=False)
    assert (
        found.exit_status == 1 and any("revoke" in case.rules for case in found.cases) and "Rules broken" in str(found)
    )


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: api.match("random", "random", count=0), "--count must be a whole number from 1"),
        (lambda: api.match("random", "random", count=True), "--count must be"),
        (lambda: api.match("random", "random", move_time=float("nan")), "--move-time must be"),
        (lambda: api.match("random", "random", cuont=1), "Did you mean 'count'"),
        (lambda: api.match("random", "random", cycles=2), "match has no option 'cycles'"),
        (lambda: api.match("random", "random", sprt=(1, 0)), "LOW below HIGH"),
        (lambda: api.match("random", "random", format="pairs"), "--format cannot be 'pairs'"),
        (lambda: api.match("random", "random", options={"nobody": {"a": 1}}), "no bot is named 'nobody'"),
        (lambda: api.match("random", "random", options={"random": 1}), "options must be as in"),
        (lambda: api.match(Meek(), "random"), "not an instance"),
        (lambda: api.match(3, "random"), "3 is not a bot"),
        (lambda: api.match("begginer", "random"), "Did you mean 'beginner'"),
        (lambda: api.match(Meek, "random", cluster="tcp://127.0.0.1:1"), "Leave out --cluster"),
        (lambda: api.match(type("Odd", (Bot,), {"start": lambda self: sys.exit(3)}), Meek), "SystemExit: 3"),
        (lambda: api.tournament([Meek]), "takes 2 to 256 bots"),
        (lambda: api.open_run("nowhere"), "is not a run"),
        (lambda: api.open_run(None), "is not a path"),
        (lambda: api.export(STORED / "teams", "doc"), "--to cannot be"),
        (lambda: api.export(STORED / "teams", "csv", io.StringIO()), "a path or a binary file"),
        (lambda: api.export(STORED / "teams", "csv", match="1"), "--match must be a whole number, not '1'"),
        (lambda: api.report(STORED / "teams", board=1.0), "--board must be a whole number"),
        (lambda: api.explain(STORED / "teams", bot=["a"]), "the run has no bot of that name"),
        (lambda: api.replay(STORED / "teams", ["a"]), "the run has no bot of that name"),
        (lambda: api.amend(STORED / "teams", reason="Both", withdraw=["a", "b"]), "the name of one entrant"),
    ],
)
def test_bad_input_raises_the_commands_words(call, words):
    with pytest.raises(api.Error, match=words):
        call()
    assert not os.path.exists("runs")


def test_calls_work_side_by_side_from_threads_and_under_a_loop(capfd):
    def margin(_=None):
        return api.match(Meek, "beginner", count=3, seed="s", progress=False).matches[0].margin

    async def under_a_loop():
        return margin()

    with ThreadPoolExecutor(2) as threads:
        assert {*threads.map(margin, "ab")} == {asyncio.run(under_a_loop())}
    assert capfd.readouterr() == ("", "")


def test_a_class_that_hangs_is_stopped():
    class Spinner(Meek):
        def act(self, turns):
            while turns[0].action_number == 0:
                pass
            return super().act(turns)

    before = threading.active_count()
    run = api.play(north=Spinner, east=Meek, south=Meek, west=Meek, format="teams", hang_time=0.3, progress=False)
    assert [fault.kind for deal in run.deals() for fault in deal.faults] == ["timeout"]
    assert threading.active_count() <= before


@pytest.mark.slow
def test_a_script_with_no_guard_is_interrupted_resumes_and_leaves_nothing(tmp_path):
    script = """
        import gc, glob, os, signal, threading
        from harness import api
        from harness.bots.process_tree import descendants
        exec(open("chancer.py").read())

        class Impatient(Chancer):
            def call(self, turn):
                if turn.board == 3 and not glob.glob("stopped"):
                    open("stopped", "w").close()
                    os.kill(os.getpid(), signal.SIGINT)
                    threading.Event().wait(0.3)
                return super().call(turn)

        def state():
            handlers = [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)]
            return handlers, threading.enumerate(), descendants(os.getpid()), gc.get_threshold(), gc.get_freeze_count()

        # A job in the background inherits a deaf ear.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        before = state()
        common = dict(count=4, seed="s", tables=1, options={"Impatient": {"say": ""}})
        try:
            api.match(Impatient, "random", out="first", **common)
        except KeyboardInterrupt:
            assert state() == before, state()
            assert not api.open_run("first").is_finished
        try:
            api.match("random", "cmd:false")
        except api.Error as error:
            kept = error
        assert state() == before, state()
        os.system(f"{os.environ['PYTHON']} -m harness resume first")
        assert api.resume("first").to_json() == api.match(Impatient, "random", **common).to_json()
        assert state() == before, state()
    """
    (tmp_path / "chancer.py").write_text(CHANCER)
    (tmp_path / "script.py").write_text(textwrap.dedent(script))
    env = {**os.environ, "PYTHON": sys.executable}
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, env=env)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert "Stopped. To continue" in done.stderr and "api.resume(folder, bots=[Impatient])" in done.stderr
    assert not log_lines(tmp_path / "first", "bot_changed") and "Traceback" not in done.stderr
