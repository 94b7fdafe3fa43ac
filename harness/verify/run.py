"""Verifies a run's log: its deals come from the seed, none is missing or doubled, and the results follow."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec import structs

from harness.common.errors import InputError
from harness.common.text import plural
from harness.formats.game import Problem, quoted
from harness.rules import Format, Seat
from harness.rules.dealing import ALGORITHM, Board, Dealing, seed_hash
from harness.rules.formats import MARGIN_NOUN, UNIT_NOUN, UnitScore
from harness.runs.lines import BotChanged, DealRecord, MatchEnd, Recheck, Round, Ruling, Ties, team_at
from harness.runs.log import DamagedLine, Log
from harness.runs.ruling_text import ruling_in_words
from harness.runs.stages import winner
from harness.runs.standings import standings
from harness.runs.state import State
from harness.solver import SolverMissing
from harness.stats.comparison import comparison_result
from harness.stats.comparison_verdict import comparison_title
from harness.stats.results import result_json
from harness.verify.comparison import tie_problems
from harness.verify.deal import check_absence, check_double_dummy, verify_deal
from harness.verify.game import Verdict
from harness.verify.schedule import line_problems, line_remarks, meet_everyone, schedule_problems

_MOST_LISTED = 10


@dataclass(slots=True)
class _Unit:
    """A unit in progress in one room. After a gap, a rubber's vulnerability and scores cannot be worked out."""

    score: UnitScore
    has_gap: bool = False


class RunVerifier:
    """Checks one run. Iterate over it for a verdict on each line; `summary` and `to_json` are ready after that."""

    def __init__(self, path: Path, published_hash: str | None = None) -> None:
        self._log = Log(path)
        self.path, self.run = self._log.path, self._log.run
        try:
            self._hash = seed_hash(self.run.seed)
        except UnicodeEncodeError:
            raise DamagedLine(self.path, 1, "its seed is not text") from None
        self._published = published_hash and published_hash.strip().lower()
        self._state = State(self._log)
        if self.run.is_partial:
            raise InputError(
                f"{self.path} is a copy with no seed. Verify the log that is published once the run is over."
            )
        self._given = self.run.deals(1).given
        self._dealings: dict[int, Dealing] = {}
        self._units: dict[tuple[int, str, int], _Unit] = {}
        self._finished: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
        self._ends: dict[int, tuple[int, MatchEnd]] = {}
        # Under --play-only, the auction of each board that only one room has played so far, by match and unit.
        self._auctions: dict[tuple[int, int], list[str]] = {}
        self._no_solver: SolverMissing | None = None
        self._noun = UNIT_NOUN[self.run.format]

    def __iter__(self) -> Iterator[Verdict]:
        yield Verdict(1, problems=[Problem(1, rule, message) for rule, message in self._check_first_line()])
        line, state = 1, self._state
        for line, place, entry in self._log.lines():
            if why := entry.why if isinstance(entry, DamagedLine) else state.why_invalid(entry):
                yield _problem(line, "damaged-line", f"the line cannot be read: {why}")
            elif isinstance(entry, DealRecord):
                yield self._check_deal(line, place, entry)
            elif isinstance(entry, Ties):
                yield self._check_ties(line, entry)
            elif isinstance(entry, Recheck):
                state.add(entry)
            elif isinstance(entry, BotChanged):
                message = f"the files of {entry.name} had changed when the run was resumed at {entry.time}"
                yield Verdict(line, remarks=[Problem(line, "bot-changed", message)])
            elif isinstance(entry, Round | Ruling):
                problems = [Problem(line, *each) for each in line_problems(state, entry)]
                remarks = [Problem(line, *each) for each in line_remarks(state, entry)]
                yield Verdict(line, problems=problems, remarks=remarks)
                state.add(entry)
            elif isinstance(entry, MatchEnd) and entry.match in self._ends:
                yield _problem(line, "doubled", f"match {entry.match} has ended on line {self._ends[entry.match][0]}")
            elif isinstance(entry, MatchEnd):
                self._ends[entry.match] = line, entry
        for at, end in self._ends.values():
            yield from self._check_end(at, end)
        if any(tally.is_played_out for tally in self._state.tallies):
            yield from self._check_play_outs()
        yield Verdict(line, remarks=list(self._remarks(line)))

    def _dealing(self, match: int) -> Dealing:
        if match not in self._dealings:
            self._dealings[match] = replace(self._state.tallies[match - 1].dealing(range(0)), given=self._given)
        return self._dealings[match]

    def _check_play_outs(self) -> Iterator[Verdict]:
        for line, _, entry in self._log.lines():
            if isinstance(entry, DealRecord) and not self._state.why_invalid(entry):
                forfeits = self._state.tallies[entry.match - 1].forfeited_at
                seats = [seat for seat in Seat if entry.unit > (forfeits[team_at(entry.room, seat)] or entry.unit)]
                if seats and (why := check_absence(entry, seats)):
                    yield _problem(line, "forfeit", why)

    def _check_first_line(self) -> Iterator[tuple[str, str]]:
        run = self.run
        if self._published is not None and self._published != self._hash:
            yield "seed-hash", f"the log's seed has the hash {self._hash}, not {quoted(self._published)}"
        if run.dealing != ALGORITHM:
            yield "dealing", f"the deals are said to come from {quoted(run.dealing)}, but only {ALGORITHM} is known"
        for message in schedule_problems(run):
            yield "schedule", message

    def _check_ties(self, line: int, ties: Ties) -> Verdict:
        comparison = self._state.comparisons[ties.match]
        problems = [Problem(line, *each) for each in tie_problems(comparison, ties)]
        self._state.add(ties)
        return Verdict(line, problems=problems)

    def _check_deal(self, line: int, place: int, record: DealRecord) -> Verdict:
        tally = self._state.tallies[record.match - 1]
        run, pairing = self.run, tally.pairing
        if 1 <= record.unit <= tally.longest:
            # The cards that are due are quicker to deal and spell than the line's are to read.
            dealing = self._dealing(record.match)
            given = dealing.given.get(record.unit) if record.index == 1 else None
            record.expect(given.deal if given else dealing.shuffle(record.unit, record.index))
        try:
            verdict = verify_deal(line, record, run.settings.bidding_only, pairing.stand_ins)
        except InputError as error:
            return _problem(line, "damaged-line", f"the line cannot be read: {error}")
        if run.settings.bidding_only and not self._no_solver:
            try:
                check_double_dummy(record, verdict)
            except SolverMissing as error:
                self._no_solver = error
        verdict.table = f"match {record.match}, {record.room} room"
        if run.format is not Format.TEAMS:
            verdict.table += f", deal {record.index}"
        verdict.score_ns = record.score_ns

        def report(rule: str, message: str) -> None:
            verdict.problems.append(Problem(line, rule, message))

        if tally.is_void:
            report("schedule", f"match {record.match} had been voided by a ruling")
        if record.round != pairing.round:
            report("schedule", f"match {record.match} is in round {pairing.round}, not {record.round}")
        if record.room not in pairing.rooms or not 1 <= record.unit <= tally.longest or record.index < 1:
            report(
                "schedule",
                f"the run has no deal {record.index} of {self._noun} {record.unit} in the {record.room} room",
            )
            return verdict
        if tuple(record.players) != pairing.seated(record.room):
            report("players", f"from North clockwise the players should be {', '.join(pairing.seated(record.room))}")

        key = record.match, record.room, record.unit
        unit = self._units.get(key) or _Unit(UnitScore(run.format))
        if self._has_unit(*key) or record.index <= unit.score.deals:
            report("doubled", f"the log already has this deal, or one that ends its {self._noun}")
            return verdict
        if record.index > unit.score.deals + 1:
            report("missing", f"deal {unit.score.deals + 1} of this {self._noun} should come before it")
            unit.has_gap, unit.score.deals = True, record.index - 1
        for rule, message in self._check_board_and_score(record, place, verdict, unit):
            report(rule, message)
        self._units[key] = unit
        if unit.score.is_over:
            del self._units[key]
            self._finished[key[:2]].add(record.unit)
        return verdict

    def _has_unit(self, match: int, room: str, unit: int) -> bool:
        """Whether the log so far has that room's whole unit, or lists it among a comparison's ties."""
        comparison = self._state.comparisons.get(match)
        return unit in self._finished[match, room] or (comparison is not None and comparison.is_complete(unit))

    def _check_board_and_score(
        self, record: DealRecord, place: int, verdict: Verdict, unit: _Unit
    ) -> Iterator[tuple[str, str]]:
        dealing = self._dealing(record.match)
        logged, due = record.board, dealing.next_board(record.unit, unit.score)
        is_known = not (unit.has_gap and unit.score.rubber)
        if logged.deal != due.deal:
            source = "the run's file of deals" if record.unit in dealing.given and record.index == 1 else "the seed"
            yield "deal", f"these are not the cards that {source} gives, which are {due.deal}"
        if self.run.settings.play_only:
            yield from self._check_given_auction(record, due)
        if logged.number != due.number:
            yield "board", f"the board's number should be {due.number}"
        if logged.dealer is not due.dealer:
            yield "dealer", f"the dealer should be {due.dealer}, not {logged.dealer}"
        if is_known and logged.vulnerability is not due.vulnerability:
            yield "vulnerability", f"the vulnerability should be {due.vulnerability}, not {logged.vulnerability}"

        # What the calls and cards show goes into the results, so that one forgery is reported once.
        contract, tricks, played = record.contract, record.tricks, verdict.played
        if verdict.auction and played.won + played.lost == 13:
            contract, tricks = verdict.auction.contract, played.won
        score = unit.score.add(contract, tricks, due.vulnerability)
        if is_known:
            verdict.score_ns = score
            if record.score_ns != score:
                yield "score", f"the score is recorded as NS {record.score_ns}, but the rules give NS {score}"
        if not unit.has_gap:
            if verdict.problems or record.score_ns != score:
                bid, declarer = str(contract or "Pass"), contract and contract.declarer
                record = structs.replace(record, bid=bid, declarer=declarer, tricks=tricks, score_ns=score)
            self._state.add(record, place)

    def _check_given_auction(self, record: DealRecord, board: Board) -> Iterator[tuple[str, str]]:
        """Under --play-only both rooms start from one auction, which is the file's if the file of deals has one."""
        if board.calls:
            given = [str(call) for call, _ in board.calls]
            if record.calls != given:
                yield "auction", f"with --play-only the auction should be the file's: {' '.join(given)}"
        elif (other := self._auctions.pop((record.match, record.unit), None)) is None:
            self._auctions[record.match, record.unit] = record.calls
        elif record.calls != other:
            yield "auction", f"with --play-only the auction should be the other room's: {' '.join(other)}"

    def _check_end(self, line: int, logged: MatchEnd) -> Iterator[Verdict]:
        tally = self._state.tallies[logged.match - 1]
        if logged == tally.end:
            return
        missing = (
            (unit, room)
            for unit in range(1, min(logged.units, tally.longest) + 1)
            for room in tally.pairing.rooms
            if not self._has_unit(logged.match, room, unit)
        )
        listed = [] if tally.end else list(islice(missing, _MOST_LISTED + 1))
        for unit, room in listed[:_MOST_LISTED]:
            lack = "lacks its last deal" if (logged.match, room, unit) in self._units else "is not in the log"
            number = self.run.board_number(unit)
            message = f"match {logged.match} has ended, but {self._noun} {number} of its {room} room {lack}"
            yield _problem(line, "missing", message)
        if len(listed) > _MOST_LISTED:
            yield _problem(line, "missing", f"match {logged.match} lacks more deals than these")
        if not listed:
            shown = f"show it {self._describe(tally.end)}" if tally.end else "do not bring it to an end"
            message = f"match {logged.match} is recorded as {self._describe(logged)}, but its deals {shown}"
            yield _problem(line, "match-result", message)

    def _describe(self, end: MatchEnd) -> str:
        how = f"forfeited by {' and '.join(end.forfeits)}" if end.forfeits else f"ended ({end.reason})"
        margin = f"{end.margin:+,} {MARGIN_NOUN[self.run.format]}s"
        return f"{how} at {margin} after {plural(end.units, self._noun)}"

    def _remarks(self, last: int) -> Iterator[Problem]:
        if self._log.torn_line:
            yield Problem(last := self._log.torn_line, "torn-line", "the last line is cut short, and was skipped")
        unfinished = sum(tally.pairing.number not in self._ends for tally in self._state.counting)
        if unfinished or self._state.next_stage:
            left = f"{plural(unfinished, 'match')} still to finish" if unfinished else "a round still to be paired"
            message = f"the run is unfinished, with {left}: it was checked as far as it goes"
            yield Problem(last, "unfinished", message)
        for each in self.run.left_out:
            yield Problem(1, "left-out", f"{each.name} was entered, and left out: {each.headline}")
        if self._no_solver:
            yield Problem(1, "unchecked-tricks", f"the double-dummy tricks were not checked. {self._no_solver}")
        if (
            not self.run.is_one_table
            and not self.run.compared
            and not self.run.settings.swiss
            and 0 < len(names := meet_everyone(self.run)) < len(self.run.bots)
        ):
            yield Problem(1, "gauntlet", f"this is not a round-robin: only the matches of {', '.join(names)} are in it")
        if self.run.boards:
            message = "the first line lists boards from a file, which the seed's hash does not cover"
            yield Problem(1, "file-of-deals", message)

    def summary(self) -> list[str]:
        lines = [f"Seed hash: {self._hash}" + (", as published" if self._published == self._hash else "")]
        if comparison := self._state.comparison:
            found = comparison_result(self._state, comparison)
            lines.append(f"{comparison_title(self._state, found)}: {found.match.margin:+,} IMPs")
        if self.run.is_one_table or self.run.compared:
            return lines
        for ruling in self._state.rulings:
            seed = f" (seed hash: {ruling.hash})" if ruling.hash else ""
            lines.append(f"Ruling: {ruling_in_words(self._state, ruling)}{seed}")
        for tally in self._state.counting:
            if end := tally.end:
                names = f"{tally.pairing.home} v {tally.pairing.away}"
                won, lost = (sum(max(0, sign * margin) for margin in tally.margins) for sign in (1, -1))
                total = f"{won}-{lost} {MARGIN_NOUN[self.run.format]}s over {plural(end.units, self._noun)}"
                total += ", where the sequential test stopped it" if end.reason == "sprt" else ""
                lines.append(f"{names}: {self._describe(end) if end.forfeits else total}")
        if any(tally.end for tally in self._state.tallies):
            is_teams = self.run.format is Format.TEAMS
            for place, row in enumerate(standings(self._state), 1):
                score = f"{row.score:.2f} VPs" if is_teams else f"{row.score:+,.0f} points"
                lines.append(f"{place}. {row.name}: {score}" + (" (withdrawn)" if row.is_withdrawn else ""))
        if champion := winner(self._state):
            lines.append(f"{champion} wins the knockout.")
        return lines

    def to_json(self) -> dict[str, Any]:
        results = {} if self.run.is_one_table else result_json(self._state)
        return {"seed_hash": self._hash} | results


def require_verified(path: Path, doing: str) -> None:
    """Raises `InputError`, with the first problem, if `verify` rejects the run. `doing` is such as "published"."""
    for verdict in RunVerifier(path):
        for line, _, message in verdict.problems:
            raise InputError(
                f"{path} does not verify, so it cannot be {doing}. Line {line} of its log: {message}. "
                "`bridge-harness verify` lists every problem."
            )


def _problem(line: int, rule: str, message: str) -> Verdict:
    return Verdict(line, problems=[Problem(line, rule, message)])
