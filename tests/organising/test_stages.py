"""Rulings, Swisses and knockouts, on logs made without bots and judged by a reckoning from scratch."""

import contextlib
import json
import random
from collections import Counter, defaultdict
from itertools import pairwise, permutations

import pytest

from harness import api
from harness.common.errors import InputError
from harness.config.options import Settings
from harness.events.plan import plan_tournament
from harness.rules import Call, Format, imps, victory_points
from harness.rules.formats import UnitScore
from harness.runs import stages
from harness.runs.lines import BotRecord, DealRecord, Round, Ruling, Run
from harness.runs.log import Log, LogWriter, encode
from harness.runs.recorder import Recorder
from harness.runs.rulings import effects
from harness.runs.schedules import round_robin, swiss_start
from harness.runs.standings import standings
from harness.runs.state import State
from harness.verify.schedule import line_problems
from tests.support import log_lines


def begin(folder, names, count=2, **settings):
    matches = swiss_start(names) if settings.get("swiss") else round_robin(names)
    bots = tuple(BotRecord(name=name, spec="random") for name in names)
    fixed = {"id": "t", "harness": "0", "started": "", "command": "tournament", "format": Format.TEAMS, "seed": "s"}
    run = Run(version=2, count=count, bots=bots, matches=matches, settings=Settings(**settings), **fixed)
    LogWriter.create(folder, run).close()


@contextlib.contextmanager
def opened(folder):
    with contextlib.closing(LogWriter.reopen(folder / "log.jsonl")) as writer:
        recorder = Recorder(State.of(folder), writer)
        recorder.settle(recorder.state.counting)
        yield recorder


def play(recorder, score, most=10**9):
    """Plays up to so many deals of what is owed. `score` gives North-South's points."""
    while most and (recorder.pair() or recorder.state.owed):
        tally = recorder.state.owed[0]
        unit = tally.units + 1
        room = "closed" if unit in tally.open_units else "open"
        board = tally.dealing().next_board(unit, UnitScore(Format.TEAMS))
        place = {"round": tally.pairing.round, "match": tally.pairing.number, "room": room, "unit": unit, "index": 1}
        players = tally.pairing.seated(room)
        deal = DealRecord.of(board, players, [Call.PASS] * 4, (), None, tricks=None, score_ns=score(players), **place)
        recorder.add_deals(tally, [encode(deal)])
        recorder.settle([tally])
        most -= 1


def rule(recorder, kind, name, amount=None):
    state = recorder.state
    voids, forfeits, matches = effects(state, kind, name, amount, state.stage)
    bot = BotRecord(name=name, spec="random") if kind in ("enter", "replace") else None
    logged = {"voids": voids, "forfeits": forfeits, "matches": matches, "stage": state.stage}
    recorder.add(Ruling(kind, name, "why", "now", amount, bot, "fresh" if matches else None, **logged))
    recorder.settle(state.counting)


def objections(folder):
    """The verifier's word on the rounds and rulings alone, for the scores here are made up."""
    state, found = State(log := Log(folder)), []
    for line in log:
        if isinstance(line, Round | Ruling):
            found += line_problems(state, line)
        state.add(line)
    return found


def from_scratch(lines, count):
    """The first stage's scores and meetings, from the deals, the pairings and the rulings' kinds alone."""
    first = lines[0]
    is_swiss, scores = bool(first["settings"]["swiss"]), {bot["name"]: 0 for bot in first["bots"]}
    if is_swiss and len(scores) % 2:
        scores[first["bots"][-1]["name"]] += 12
    matches, deals, gone, in_knockout, last_round = {}, defaultdict(dict), set(), False, 1
    forfeiters = {}
    for line in lines:
        if line["type"] == "deal":
            deals[line["match"]][line["unit"], line["room"]] = line["score_ns"]
        elif line["type"] == "round":
            in_knockout, last_round = line["stage"] == "knockout", line["round"]
            if line["bye"]:
                scores[line["bye"]] += 12
        elif line["type"] == "ruling" and not in_knockout:
            name, kind = line["name"], line["kind"]
            scores[name] = scores.get(name, 0) - (line["amount"] or 0)
            for number, match in list(matches.items()):
                if name not in match["players"] or (is_swiss and match["round"] < last_round):
                    continue
                if kind == "withdraw" and is_swiss:
                    if len(deals[number]) < 2 * count:
                        forfeiters.setdefault(number, name)
                elif kind in ("replace", "withdraw") and gone.isdisjoint(match["players"]):
                    del matches[number]
            if kind == "withdraw":
                gone.add(name)
        matches |= {each["match"]: each for each in line.get("matches", ()) if each.get("stage") != "knockout"}
    met = Counter()
    for number, match in matches.items():
        (home, away), own = match["players"][:2], deals[number]
        if number in forfeiters:
            scores[away if forfeiters[number] == home else home] += 20
        elif len(own) == 2 * count:
            margin = sum(imps(own[unit, "open"] - own[unit, "closed"]) for unit in range(1, count + 1))
            scores[home] += victory_points(margin, count)
            scores[away] += victory_points(-margin, count)
            met[frozenset((home, away))] += 1
    return {name: pytest.approx(score) for name, score in scores.items() if is_swiss or name not in gone}, met


def closed(state):
    """What no ruling may change: the pairings, the matches of closed rounds, and the seeds of a knockout."""
    is_staged = state.stage != "round-robin"
    results = [each.end for each in state.counting if is_staged and each.pairing.round < state.last_round]
    seeding = standings(state) if state.stage == "knockout" else None
    through = [[tie.winner for tie in ties] for ties in stages.bracket(state)[:-1]]
    return list(state.rounds), results, seeding, through


def assert_the_bracket_follows(state):
    rounds, champion = stages.bracket(state), stages.winner(state)
    for ties, later in pairwise(rounds):
        assert [tie.winner for tie in ties] == [name for tie in later for name in tie.places]
    assert champion in [None, *state.field]
    for tally in state.counting:
        if tally.pairing.stage == "knockout" and champion in tally.pairing.players:
            sign = 1 if tally.pairing.home == champion else -1
            assert sign * tally.end.margin >= 0 and champion not in tally.end.forfeits


@pytest.mark.parametrize("seed", range(60))
def test_whatever_the_results_rulings_and_cuts_nothing_is_lost_or_owed_twice(tmp_path, seed):
    chance, log = random.Random(seed), tmp_path / "log.jsonl"
    names = [f"b{number}" for number in range(chance.randint(4, 7))]
    settings = {"swiss": chance.choice([None, 2, 3]), "knockout": chance.choice([None, 2, 4])}
    begin(tmp_path, names, **settings)
    first = log.stat().st_size

    def score(_):
        return chance.choice([0, 0, 0, 50, -420, 620])

    for step in range(8):
        with opened(tmp_path) as recorder:
            play(recorder, score, chance.randint(0, 25))
            kind = chance.choice(["enter", "replace", "replace", "penalty", "withdraw", None])
            before = closed(recorder.state)
            with contextlib.suppress(InputError):
                if kind and len(recorder.state.field) > 2:
                    name = f"late{step}" if kind == "enter" else chance.choice(recorder.state.field)
                    rule(recorder, kind, name, 1.5 if kind == "penalty" else None)
            assert closed(recorder.state) == before
        if chance.random() < 0.4:
            log.write_bytes(log.read_bytes()[: max(first, log.stat().st_size - chance.randint(1, 4000))])
        state = State.of(tmp_path)
        with opened(tmp_path):
            assert {row.name: row.score for row in standings(state)} == from_scratch(log_lines(tmp_path), 2)[0]
    with opened(tmp_path) as recorder:
        play(recorder, score)
    state, (scores, met) = State.of(tmp_path), from_scratch(log_lines(tmp_path), 2)
    assert state.is_over and {row.name: row.score for row in standings(state)} == scores
    assert set(met.values()) <= {1} and len(
        {(d["match"], d["unit"], d["room"]) for d in log_lines(tmp_path, "deal")}
    ) == len(log_lines(tmp_path, "deal"))
    if not settings["swiss"]:
        assert len(met) == len(scores) * (len(scores) - 1) // 2
    assert_the_bracket_follows(state)
    withdrawn = set()
    for line in log_lines(tmp_path):
        assert withdrawn.isdisjoint(name for match in line.get("matches", ()) for name in match["players"])
        withdrawn |= {line["name"]} if line.get("kind") == "withdraw" else set()
    assert objections(tmp_path) == []


def by_strength(players):
    return 100 * (ord(players[1]) - ord(players[0]))


@pytest.mark.parametrize("size", [6, 7])
def test_a_swiss_round_costs_the_least_of_all_pairings(tmp_path, size):
    chance, names = random.Random(size), list("abcdefg"[:size])
    begin(tmp_path, names, count=1, swiss=3)
    with opened(tmp_path) as recorder:
        state = recorder.state
        assert [(each.pairing.home, each.pairing.away) for each in state.owed] == [("a", "b"), ("c", "d"), ("e", "f")]
        for _ in range(2):
            play(recorder, lambda _: chance.randint(-700, 700), 6)
            ranked = [row.name for row in standings(state)]
            met = {frozenset(each.pairing.players) for each in state.tallies}
            bye = next(name for name in ranked[::-1] if name not in state.byes) if size % 2 else None

            def cost(order, ranked=ranked, met=met):
                pairs = list(zip(order[::2], order[1::2], strict=True))
                again = any(frozenset(pair) in met for pair in pairs)
                return 10**6 * again + sum((ranked.index(one) - ranked.index(other)) ** 2 for one, other in pairs)

            due = stages.next_round(state)
            best = min(map(cost, permutations(set(names) - {bye})))
            assert due.bye == bye and cost([name for match in due.matches for name in match.players[:2]]) == best
            for order in permutations(set(names) - {bye}):
                if order[0] == min(order) and order[2] == min(order[2:]):
                    other = stages._round_line(state, "swiss", list(zip(order[::2], order[1::2], strict=True)), bye)
                    assert bool(list(stages.pairing_errors(state, other))) == (cost(order) > best)
            recorder.pair()


def test_a_knockout_its_ties_and_its_walkovers(tmp_path):
    begin(tmp_path, list("dcbahgfe"), count=1, knockout=8)
    with opened(tmp_path) as recorder:
        state = recorder.state
        play(recorder, by_strength, 56)
        before = standings(state)
        assert [each.pairing.home + each.pairing.away for each in recorder.pair()] == ["ah", "de", "bg", "cf"]
        with pytest.raises(InputError, match="knockout has begun"):
            rule(recorder, "enter", "late")
        play(recorder, lambda _: 0, 34)
        play(recorder, lambda _: 0, 2)
        play(recorder, lambda players: -by_strength(players), 8 + 2 + 2)
        assert [(tie.tally.units, tie.winner) for tie in stages.bracket(state)[0]] == [
            (17, "a"),
            (5, "e"),
            (1, "g"),
            (1, "f"),
        ]
        assert [each.pairing.home + each.pairing.away for each in recorder.pair()] == ["ae", "fg"] and standings(
            state
        ) == before
        rule(recorder, "withdraw", "a")
        play(recorder, by_strength)
    run = api.open_run(tmp_path)
    assert run.winner == "e" and (run.matches[-1].home, run.matches[-1].away, run.matches[-1].stage) == (
        "e",
        "f",
        "knockout",
    )
    assert run.matches[-3].forfeits == ["a"] and "e goes through" in " ".join(repr(run).split())

    assert objections(tmp_path) == []
    lines = log_lines(tmp_path)
    final = [line for line in lines if line["type"] == "round"][-1]
    final["bracket"][0] = "d"
    (tmp_path / "log.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert objections(tmp_path) == [("pairing", "the knockout's round should be e v f")]


@pytest.mark.parametrize("new", ["another", "old"])
def test_a_new_bot_toml_does_not_undo_the_organisers_options(tmp_path, new):
    def write(name, options):
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / "bot.toml").write_text(f'command = ["true"]\noptions = {{ {options} }}')

    write("old", "samples = 40, style = 1, dropped = 1")
    bots = [("a", tmp_path / "old"), "random"]
    run = plan_tournament(bots, {"out": tmp_path / "run"}, {"a": {"samples": 5}}, pytest.fail).run()
    LogWriter.create(tmp_path, run).close()
    for style in "23":
        write(new, f"samples = 90, style = {style}")
        api.amend(tmp_path, reason="Mended", replace=("a", tmp_path / new), progress=False)
        assert log_lines(tmp_path, "ruling")[-1]["bot"]["options"] == {"samples": "5", "style": style}
