import json
import random
import re
import shutil
from itertools import combinations, count

import pytest

from harness import api
from harness.common.errors import InputError
from harness.config.options import PLAY_OUT, Settings
from harness.rules import Format, Seat, imps
from harness.rules.dealing import Dealing
from harness.rules.formats import UnitScore
from harness.runs.lines import BotLoaded, BotRecord, DealRecord, Fault, GivenBoard, Pairing, Run
from harness.runs.log import encode
from harness.stats.ladder_fit import rate
from harness.stats.statistics import estimate
from reference_bots import Beginner, Random
from tests.stats import swings
from tests.support import command, log_lines, write_bot, write_lines

POINTS = {imps(points): points for points in range(-4000, 4001, 10)}
MARGINS = [10, -3, 0, 1, 7, 0, 5, -4]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a run of one round from {(home, away): margins}, and gives its folder.

    Its deals have scores and no cards, so the ladder is told to take it on trust.
    """
    monkeypatch.setattr("harness.verify.run.require_verified", lambda path, doing: None)
    numbers, crash = count(1), Fault(seat=Seat.NORTH, kind="crash", action=0, detail="", fatal=True)

    def write(results, bots=(), crash_at=None, **changes):
        number = str(next(numbers))
        named = {name: BotRecord(name=name, spec=name, fingerprint=name) for pair in results for name in pair}
        named |= {bot.name: bot for bot in bots}
        usual = {"command": "match", "format": Format.TEAMS, "seed": number, "count": max(map(len, results.values()))}
        matches = tuple(Pairing(match, 1, pair * 2) for match, pair in enumerate(results, 1))
        run = Run(id=number, harness="0", started="", bots=(*named.values(),), matches=matches, **usual | changes)
        deals = [
            DealRecord.of(
                round=1,
                match=match.number,
                room=room,
                unit=unit,
                index=1,
                board=run.deals(1).next_board(unit, UnitScore(run.format)),
                players=match.seated(room),
                auction=(),
                play=(),
                contract=None,
                tricks=None,
                score_ns=POINTS[margin] if room == "open" else 0,
                faults=[crash] * (unit == crash_at and room == "open"),
            )
            for match, margins in zip(matches, results.values(), strict=True)
            for unit, margin in enumerate(margins, 1)
            for room in match.rooms
        ]
        (folder := tmp_path / f"run{number}").mkdir()
        (folder / "log.jsonl").write_bytes(b"".join(map(encode, [run, *deals])))
        return folder

    return write


def ladder(*runs, house=False, **more):
    result = api.ladder(runs, include_house=house, **more)
    json.dumps(result, allow_nan=False)
    return {row["name"]: row for row in result["ratings"]}, " ".join(result["notes"])


@pytest.mark.parametrize("name", swings.LADDERS)
def test_known_strengths_are_recovered(name):
    matches, shared = swings.LADDERS[name]
    covered, bias = swings.ladder_recovery(swings.STRENGTHS, matches, 800, shared)
    assert 0.93 <= sum(covered.values()) / len(covered) <= (0.995 if "chain" in name else 0.97)
    assert min(covered.values()) >= 0.92
    assert max(map(abs, bias.values())) < 0.15


def test_strengths_are_recovered_from_logs_through_common_opponents(write):
    strengths, rng = {"a": 2, "b": 0, "c": -2}, random.Random(1)
    runs = [
        write({(home, away): swings.RIVALS.drawer(strengths[home] - strengths[away], rng)(400)})
        for home, away in ("ab", "cb")
    ]
    rated, notes = ladder(*runs)
    assert {name: row["rating"] for name, row in rated.items()} == pytest.approx(strengths, abs=0.5)
    assert [(name, row["units"]) for name, row in rated.items()] == [("a", 400), ("b", 800), ("c", 400)]
    assert not notes
    assert ladder(*reversed(runs))[0] == rated


@pytest.mark.parametrize("margins", [MARGINS, [3, 9], [4, 4, 4], [0, 0]])
def test_two_bots_stand_half_their_margin_from_the_middle(write, margins):
    row, found = ladder(write({("z", "a"): margins}))[0]["z"], estimate(margins)
    assert [2 * row["rating"], *(2 * end for end in row["interval"])] == pytest.approx([found.mean, *found.interval])


def test_one_board_gives_no_false_certainty(write):
    assert ladder(write({("a", "b"): [7]}))[0]["a"]["interval"] is None
    low, high = ladder(write({("a", "b"): MARGINS * 10}), write({("b", "c"): [7]}))[0]["c"]["interval"]
    assert high - low > 10


def test_groups_that_never_met_are_rated_apart(write):
    rated, notes = ladder(write({("a", "b"): [2, 4]}), write({("c", "d"): [8, 8], ("d", "e"): [1, 1]}))
    assert [(name, row["group"]) for name, row in rated.items()] == [("c", 1), ("a", 2), ("b", 2), ("d", 1), ("e", 1)]
    assert "2 groups never met" in notes and "c, d and e; a and b" in notes
    assert len(rate({("a", "b"): {1: 1}, ("c", "d"): {1: 1}, ("b", "c"): {1: 1}})) == 1


def test_house_robots_count_only_when_asked(write):
    run = write({("a", "b"): MARGINS, ("a", "x"): MARGINS}, [BotRecord(name="x", spec="beginner", house=True)])
    rated, notes = ladder(run)
    assert list(rated) == ["a", "b"] and rated["a"]["units"] == 8 and "--include-house" in notes
    assert ladder(run, house=True)[0]["x"]["units"] == 8


@pytest.mark.parametrize(
    ("changes", "why"),
    [({"command": "play"}, "never count"), ({"format": Format.RUBBER}, "IMPs"), ({"format": Format.SINGLE}, "IMPs")],
)
def test_other_runs_are_left_out(write, changes, why):
    rated, notes = ladder(write({("a", "b"): MARGINS}, **changes), house=True)
    assert not rated and why in notes and "no bot is rated" in notes


def test_self_play_changes_nothing_but_other_options_make_another_bot(write):
    run = write({("a", "b"): MARGINS})
    twin = BotRecord(name="twin", spec="a", fingerprint="a")
    rated, notes = ladder(run, write({("a", "twin"): MARGINS}, [twin]))
    assert rated == ladder(run)[0] and "against itself" in notes
    tuned = BotRecord(name="a-2", spec="a", fingerprint="a", options={"samples": "9"})
    assert list(ladder(write({("a", "a-2"): MARGINS}, [tuned]))[0]) == ["a", "a-2"]


def test_a_bot_entered_twice_is_rated_once(write):
    twin = BotRecord(name="a-2", spec="a", fingerprint="a")
    rated, _ = ladder(write({("a", "a-2"): [0] * 8, ("a", "b"): MARGINS, ("a-2", "b"): MARGINS}, [twin]))
    assert rated == ladder(write({("a", "b"): MARGINS}))[0]


def test_a_run_counts_once_by_its_longest_copy(write, tmp_path):
    run = write({("a", "b"): MARGINS})
    early = shutil.copytree(run, tmp_path / "early")
    (early / "log.jsonl").write_bytes((run / "log.jsonl").read_bytes()[:-900])
    rated, notes = ladder(early, run, run / "log.jsonl")
    assert rated == ladder(run)[0] and "more than once" in notes
    rated, notes = ladder(early)
    assert rated["a"]["units"] == 7 and "unfinished" in notes


def test_the_same_boards_again_are_no_new_evidence(write):
    first = write({("a", "b"): MARGINS}, seed="s")
    boards = tuple(Dealing(Format.TEAMS, "s", 1).next_board(unit, UnitScore(Format.TEAMS)) for unit in range(8, 0, -1))
    again = write({("b", "a"): [-margin for margin in reversed(MARGINS)]}, given=tuple(map(GivenBoard.of, boards)))
    rated, notes = ladder(first, again, write({("a", "b"): MARGINS}, seed="s"))
    assert rated == ladder(first)[0] and "16 repeats" in notes


def test_a_forfeit_keeps_its_boards_and_not_its_penalty(write):
    rated, notes = ladder(write({("a", "b"): MARGINS}, crash_at=5))
    assert (rated["a"]["rating"], rated["a"]["units"]) == (1.5, 5) and "forfeit" in notes
    played_out = write({("a", "b"): MARGINS}, crash_at=5, settings=Settings(forfeit_rule=PLAY_OUT))
    assert ladder(played_out)[0] == rated


def test_versions_under_one_name_are_rated_apart_unless_they_are_merged(write):
    versions = [
        ({"fingerprint": "0123456789"}, 2),
        ({"fingerprint": "abcdefabcd", "revision": "v2"}, 4),
        ({"fingerprint": "0123456789", "options": {"k": "v"}}, 6),
    ]
    runs = [write({("a", "b"): [margin] * 8}, [BotRecord(name="a", spec="a", **each)]) for each, margin in versions]
    rated, notes = ladder(*runs)
    tuned, *others = rated
    assert others == ["a@v2", "a@0123456", "b"] and re.fullmatch("a@[0-9a-f]{7}", tuned)
    assert rated["a@v2"]["rating"] - rated["b"]["rating"] == 4 and f"a@v2 in {runs[1]}" in notes
    rated, notes = ladder(*runs, merge_versions=True)
    assert (rated["a"]["versions"], rated["b"]["versions"], rated["a"]["rating"]) == (3, 1, 2)
    assert "The name a covers 3 versions" in notes and "The name b" not in notes


def test_a_bot_at_a_revision_is_a_version_of_its_name(write):
    def at(revision, commit, fingerprint):
        name = f"a@{revision}"
        return BotRecord(name=name, spec=f"a@{commit}", fingerprint=fingerprint, revision=revision, commit=commit)

    runs = [
        write({("a", "a@HEAD"): MARGINS, ("a", "a@v1"): MARGINS}, [at("HEAD", "2" * 40, "a"), at("v1", "1" * 40, "x")]),
        write({("a@HEAD", "b"): MARGINS, ("a@v1", "b"): MARGINS}, [at("HEAD", "3" * 40, "y"), at("v1", "1" * 40, "x")]),
    ]
    assert {name: each["units"] for name, each in ladder(*runs)[0].items()} == {
        "a@2222222": 8,
        "a@v1": 16,
        "a@3333333": 8,
        "b": 16,
    }


def test_a_file_loaded_in_play_makes_a_version_only_if_its_contents_differ(write):
    def run(**files):
        folder = write({("a", "b"): MARGINS})
        with (folder / "log.jsonl").open("ab") as log:
            log.write(encode(BotLoaded("a", files)))
        return folder

    assert len(ladder(run(weights="1"), run(book="2"), run(weights="1", book="2"))[0]) == 2
    assert len(ladder(run(weights="1"), run(weights="3"))[0]) == 3


def test_a_yardstick_is_one_bot_in_every_release(write):
    robots = [BotRecord(name="x", spec="beginner", house=True, fingerprint=release) for release in "12"]
    assert list(ladder(*(write({("a", "x"): MARGINS}, [robot]) for robot in robots), house=True)[0]) == ["a", "x"]


def test_a_log_with_an_edited_score_is_refused(tmp_path):
    run = api.match(Beginner, Random, count=2, out=tmp_path / "run", progress=False)
    assert len(api.ladder(run).ratings) == 2
    lines = log_lines(run.folder)
    lines[1]["score_ns"] += 10
    write_lines(run.folder, lines)
    assert "does not verify, so it cannot be rated" in command("ladder", run.folder, status=2).stderr


@pytest.mark.slow
def test_two_files_of_one_name_get_two_ratings(tmp_path):
    for folder, robot in (("a", "Beginner"), ("b", "Random")):
        (tmp_path / folder).mkdir()
        bot = write_bot(tmp_path / folder / "bot.py", f"import reference_bots\nclass B(reference_bots.{robot}): pass")
        api.match(bot, ("rival", Beginner), count=4, jobs=1, seed="s", out=tmp_path / f"run-{folder}", progress=False)
    runs = sorted(tmp_path.glob("run-*"))
    names = {f"bot@{log_lines(run)[0]['bots'][0]['fingerprint'][:7]}" for run in runs}
    assert set(ladder(*runs)[0]) == {*names, "rival"} and len(names) == 2
    assert "bot (2 versions)" in command("ladder", *runs, "--merge-versions").stdout


def test_bidding_only_runs_have_their_own_ladder(write):
    played, bid = write({("a", "b"): [2, 2]}), write({("b", "a"): [6, 6]}, settings=Settings(bidding_only=True))
    both = api.ladder([played, bid])
    assert [both[key][0]["rating"] for key in ("ratings", "bidding_ratings")] == [1, 3] and not both["bidding_only"]
    alone = api.ladder([bid])
    assert alone["ratings"] == both["bidding_ratings"] and alone["bidding_only"]


def test_results_that_go_round_in_a_circle_are_told(write):
    wins = [3, 5] * 16
    _, notes = ladder(write({("a", "b"): wins, ("b", "c"): wins, ("c", "a"): wins}))
    assert "scored +4.00 IMPs a board against" in notes and "ratings predict +0.00" in notes


def test_chance_alone_is_seldom_called_a_contradiction():
    rng, strengths = random.Random(1), swings.STRENGTHS
    draws = {(a, b): swings.RIVALS.drawer(strengths[a] - strengths[b], rng) for a, b in combinations(strengths, 2)}
    groups = [rate({pair: dict(enumerate(draw(32))) for pair, draw in draws.items()})[0] for _ in range(400)]
    assert sum(group.misfit is not None for group in groups) <= 0.05 * len(groups)


def test_the_table_shows_names_as_text_and_json_stands_alone(write):
    run = write({("[red]a:smile:", "b\x1b[2J"): MARGINS})
    shown = command("ladder", run).stdout
    assert "[red]a:smile:" in shown and "b\\x1b[2J" in shown and "-1.77 to +3.81" in shown
    result = command("ladder", run, run, "--json")
    assert json.loads(result.stdout)["ratings"][0]["rating"] == 1 and "more than once" in result.stderr


def test_what_is_not_a_run_is_refused(write, tmp_path):
    write({("a", "b"): MARGINS})
    with pytest.raises(InputError, match="is not a run: cannot read"):
        ladder(tmp_path / "missing")
    with pytest.raises(InputError, match="holds some"):
        ladder(tmp_path)


@pytest.mark.slow
def test_a_real_match_that_stopped_early(tmp_path):
    run = api.match("random", "beginner", sprt=(0, 1), count=500, seed=1, jobs=1, out=tmp_path / "run")
    (match,) = run.matches
    assert match.units < 500 and api.ladder(run).ratings == []
    best, worst = json.loads(command("ladder", run.folder, "--json", "--include-house").stdout)["ratings"]
    assert (best["name"], best["units"]) == ("beginner", match.units)
    assert worst["rating"] - best["rating"] == pytest.approx(match.mean)
