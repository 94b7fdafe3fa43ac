"""`compare`, judged by the whole matches whose margin it must give."""

import json
import shutil
from collections import Counter

import pytest

from harness import api
from harness.rules import imps
from reference_bots import Beginner
from tests.compare.bots import Faulty, Fickle, Light, Listener, Sound, Wordy
from tests.support import cli, command, counted_deals, log_lines, puppet, recorded, write_lines
from tests.web.test_report import data_of

BOARDS = {"seed": 2, "count": 24, "progress": False}
NEW, OLD, OPPONENT = ("new", Light), ("old", Beginner), ("them", Sound)


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    return api.compare(NEW, OLD, out=tmp_path_factory.mktemp("compared"), **BOARDS)


@pytest.fixture
def copied(compared, tmp_path):
    return shutil.copytree(compared.folder, tmp_path / "copy")


def boards_of(run):
    """By unit: the open room's deal and the closed room's."""
    deals = {(deal["unit"], deal["room"]): deal for deal in counted_deals(run)}
    return {unit: (deals[unit, "open"], deals[unit, "closed"]) for unit, _ in deals}


def doubled_score(deal):
    """From the table of penalties in Law 77."""
    down = 0 if deal["tricks"] is None else int(deal["contract"][0]) + 6 - deal["tricks"]
    if down <= 0 or deal["contract"].endswith("X"):
        return deal["score_ns"]
    side = "NS" if deal["declarer"] in "NS" else "EW"
    steps = [200, *[300] * 12] if deal["vulnerability"] in (side, "All") else [100, 200, 200, *[300] * 10]
    return sum(steps[:down]) * (-1 if side == "NS" else 1)


def test_it_gives_the_figures_of_the_whole_match(compared, here):
    whole = api.match(NEW, OLD, bidding_only=True, **BOARDS)
    [match], boards = whole.matches, boards_of(whole)
    differing = {unit: rooms for unit, rooms in boards.items() if rooms[0]["auction"] != rooms[1]["auction"]}
    assert match.margin and 2 < len(differing) < 12
    assert all(compared.to_json()[key] == match[key] for key in ("margin", "mean", "stderr", "interval", "better"))
    assert (compared.boards, compared.differing, compared.faults) == (24, len(differing), 0)
    assert boards_of(compared) == differing
    doubled = sum(imps(doubled_score(one) - doubled_score(other)) for one, other in boards.values())
    assert compared.doubled.margin == doubled != match.margin

    groups = compared.by_call
    assert [group.margin for group in groups] == sorted(group.margin for group in groups)
    assert (sum(group.margin for group in groups), sum(group.boards for group in groups)) == (
        match.margin,
        len(differing),
    )
    assert all(group.new == "1NT" != group.old and set(group.auction) <= {"Pass"} for group in groups)
    assert compared.inconsistent == [] and log_lines(compared, "recheck")[0]["boards"] == len(differing)
    assert log_lines(compared)[0]["version"] == 3


@pytest.mark.parametrize("cards", [None, Beginner])
@pytest.mark.slow
def test_against_an_opponent_it_gives_the_difference_of_two_matches(here, cards):
    def margin(bot):
        scoring = {"cards": {bot[0]: cards, "them": cards}} if cards else {"bidding_only": True}
        return api.match(bot, OPPONENT, **scoring, **BOARDS).matches[0].margin

    run = api.compare(NEW, OLD, against=OPPONENT, cards=cards, **BOARDS)
    assert run.margin == margin(NEW) - margin(OLD) != 0
    assert sum(group.margin for group in run.by_call) == run.margin
    assert {group.new for group in run.by_call} == {"1NT"}
    assert api.verify(run).ok


@pytest.mark.parametrize("new", [Light, Wordy])
def test_with_a_card_player_it_gives_the_played_match_even_where_only_an_explanation_differs(here, new):
    whole = api.match(("new", new), OLD, cards={"new": Listener, "old": Listener}, **BOARDS)
    run = api.compare(("new", new), OLD, cards=Listener, **BOARDS)
    assert run.margin == whole.matches[0].margin != 0
    assert sum(group.margin for group in run.by_call) == run.margin
    assert (run.differing == 0) == (new is Wordy)
    assert boards_of(run).items() < boards_of(whole).items()


def test_a_sequential_test_stops_on_the_board_that_it_does_in_a_match(here):
    options = BOARDS | {"sprt": (0, 3), "gate": True}
    run = api.compare(NEW, OLD, **options)
    [match] = api.match(NEW, OLD, bidding_only=True, **options).matches
    assert (run.boards, run.margin, run.sprt) == (match.units, match.margin, match.sprt)
    assert run.boards < 24 and run.sprt.decision == "low" and not run.passed
    assert api.verify(run).ok


def test_where_no_board_differs_it_says_why(here):
    run = api.compare(OLD, ("again", Beginner), **BOARDS)
    assert (run.boards, run.differing, run.margin, run.by_call, run.better) == (24, 0, 0, [], None)
    assert "Both have the same code and options" in repr(run)
    assert "Does the bot read them" in repr(api.compare(OLD, ("again", Beginner), options={"old": {"a": 1}}, **BOARDS))
    with pytest.raises(api.Error, match="nothing to explain"):
        api.explain(run)


@pytest.mark.parametrize(
    "bots", [{"new": Fickle, "old": Beginner}, {"new": Beginner, "old": Beginner, "against": Fickle}]
)
def test_a_bot_that_answers_one_turn_in_two_ways_is_named(here, bots):
    run = api.compare(**bots, cards=Beginner, **BOARDS | {"count": 48})
    assert run.inconsistent == ["Fickle"] and "Fickle answered the same turn in two ways" in repr(run)


def test_a_fault_on_a_tied_board_is_logged_and_fails_the_gate(here):
    run = api.compare(Faulty, OLD, gate=True, **BOARDS)
    assert run.differing == 0 < run.faults == sum(len(deal.faults) for deal in run.deals())
    assert f"Faulty made {run.faults} fault" in run.gate_failures[0]


@pytest.mark.parametrize("against", [None, OPPONENT])
def test_a_forfeit_by_the_old_version_ends_it(here, against):
    run = api.compare(NEW, Faulty, against=against, cards=Beginner, max_faults=0, **BOARDS)
    assert run.is_finished and run.forfeits == ["Faulty"] and run.boards < 24
    assert api.verify(run).ok


def test_it_resumes_from_any_line(compared, copied):
    lines = log_lines(compared)
    for kept in (1, 2, 3, len(lines) - 2, len(lines) - 1):
        write_lines(copied, lines[:kept])
        assert not api.open_run(copied).is_finished
        assert api.resume(copied, bots=[NEW, OLD], progress=False).to_json() == compared.to_json()
        assert Counter(line["type"] for line in log_lines(copied) if line["type"] != "ties") == Counter(
            line["type"] for line in lines if line["type"] != "ties"
        )


def forge_a_tie(lines):
    deal = next(line for line in lines if line["type"] == "deal")
    return [*lines, {"type": "ties", "match": 1, "units": [deal["unit"]]}]


def drop_a_board(lines):
    deal = next(line for line in lines if line["type"] == "deal")
    return [line for line in lines if line.get("unit") != deal["unit"]]


def drop_the_ties(lines):
    return [line for line in lines if line["type"] != "ties"]


@pytest.mark.parametrize(
    ("forge", "rule"), [(forge_a_tie, "doubled"), (drop_a_board, "missing"), (drop_the_ties, "missing")]
)
def test_verify_finds_a_board_that_is_missing_or_doubled(copied, forge, rule):
    write_lines(copied, forge(log_lines(copied)))
    assert {problem.rule for problem in api.verify(copied).problems} == {rule}


def test_the_other_commands_work_on_the_boards_that_differ(compared, copied, tmp_path):
    verified = api.verify(copied)
    assert verified.ok and verified.margin == compared.margin and len(verified.deals) == 2 * compared.differing
    [explained] = api.explain(copied, progress=False).matches
    assert (explained.units, explained.margin) == (compared.differing, compared.margin)
    changed = api.replay(copied, "new", bot=Beginner, progress=False).changed
    assert len({each.board for each in changed if each.was == "1NT"}) == compared.differing
    assert api.export(copied, "pbn").count("[Deal ") == 2 * compared.differing
    with pytest.raises(api.Error, match="a comparison"):
        api.amend(copied, penalty=("new", 1), reason="no")
    with pytest.raises(api.Error, match="a comparison"):
        api.publish(copied, tmp_path / "site")


def test_the_boards_that_differ_are_not_audited(compared):
    with pytest.raises(api.Error, match="not a fair sample"):
        api.audit(compared)
    assert data_of(compared.folder / "report.html")["audits"]["bots"] == [None, None]


def test_a_file_of_deals_is_bid_in_full(here):
    api.deal("north.high_card_points == 14 and north.is_balanced", count=4, seed=1, output="deals.pbn", progress=False)
    run = api.compare(NEW, OLD, deals="deals.pbn", cards=Beginner, progress=False)
    assert run.boards == 4 and run.differing > 0 and run.inconsistent == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("beginner nobody", "There is no bot 'nobody'"),
        ("beginner random --against nobody.py", "There is no bot at"),
        ("beginner random --sprt 1,0", "LOW below HIGH"),
        ("beginner random --format rubber", "No such option"),
        ("beginner random --cards expert --option beginner.cards.samples=2 --count 1", "write expert.samples"),
    ],
)
def test_bad_input_is_refused_before_any_play(here, arguments, message):
    assert message in command("compare", *arguments.split(), status=2).stderr
    assert not (here / "runs").exists()


@pytest.mark.slow
@pytest.mark.unconfined
def test_no_process_meets_the_same_cards_twice_and_jobs_change_nothing(here):
    (here / "record").mkdir()
    spec, *options = puppet("them", record=here / "record")
    arguments = (
        "compare",
        "intermediate",
        "beginner",
        "--against",
        spec,
        "--cards",
        "beginner",
        "--count",
        40,
        "--seed",
        1,
    )
    done = cli(*arguments, *options, "--no-sandbox", "--jobs", 2, "--gate", "--json", "--out", "two", status=1)
    streams = recorded(here / "record")
    # Four seats in each of the two matches, and as many again for the recheck.
    assert len(streams) >= 16
    for stream in streams:
        views = [turn.view for request in stream for turn in request.turns.turns]
        assert len({(view.deal_id, view.seat) for view in views}) == len({view.board for view in views})

    alone = api.compare(
        "intermediate", "beginner", against=spec, cards="beginner", count=40, seed=1, jobs=1, gate=True, sandbox=False
    )
    assert json.loads(done.stdout) == alone.to_json()
