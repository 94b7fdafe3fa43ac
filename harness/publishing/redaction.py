"""What of a log may be shown, to everybody or to one entrant."""

from collections.abc import Iterator

from msgspec import UNSET
from msgspec.structs import replace

from harness.bots.house import SYSTEMS
from harness.rules.play import tricks_of
from harness.runs.lines import (
    VERSION,
    BotChanged,
    BotLoaded,
    BotRecord,
    BySeat,
    DealRecord,
    LeftOut,
    Line,
    MatchEnd,
    Round,
    Ruling,
    Thinking,
    chooser_of,
)
from harness.runs.log import DamagedLine
from harness.runs.state import State
from harness.runs.tally import Tally


def released(state: State) -> list[Tally]:
    """The matches that give away no deal that is still to be played."""
    if state.is_over:
        return state.tallies
    owed = {tally.cards for tally in state.owed} | ({0} if state.next_stage else set())
    return [tally for tally in state.tallies if tally.cards not in owed]


def _heading(state: State, bots: tuple[BotRecord, ...], reader: str) -> Line:
    run = state.run
    is_open = state.is_over and not reader
    return replace(
        run,
        seed=run.seed if is_open else "",
        bots=bots,
        given=run.given if state.is_over else (),
        deals_file=None,
        event_file=None,
        left_out=tuple(
            LeftOut(each.name, "", "It could not be read, built or started.") for each in run.left_out if not reader
        ),
        published={"seed_hash": run.hash, "for": reader},
        # A reader of version 1 would deal from the empty seed.
        version=max(run.version, VERSION),
    )


def _bare(bot: BotRecord) -> BotRecord:
    """No spec, option or path."""
    grants = {key: value for key, value in bot.grants.items() if key in ("network", "memory")}
    parts = {role: _bare(part) for role, part in bot.roles.items()}
    return replace(bot, spec="", options={}, folder=None, uses=(), entry=UNSET, grants=grants, **parts)


def _entries(state: State, last_line: int) -> Iterator[Line]:
    # No further than the state has read, since the referee may have gone on.
    for number, _, entry in state.log.lines():
        if number > last_line:
            return
        assert not isinstance(entry, DamagedLine)
        yield entry


def public_lines(state: State, last_line: int) -> Iterator[Line]:
    shown = {tally.pairing.number for tally in released(state)}
    yield _heading(state, tuple(map(_bare, state.run.bots)), "")
    for entry in _entries(state, last_line):
        match entry:
            case DealRecord() if entry.match in shown:
                faults = [replace(fault, detail="", attempted=None) for fault in entry.faults]
                yield replace(entry, noted=[], faults=faults)
            case Ruling():
                entry = replace(entry, bot=entry.bot and _bare(entry.bot))
                yield entry if state.is_over else replace(entry, seed=None, seed_hash=entry.hash)
            case BotChanged():
                yield replace(entry, uses=())
            case BotLoaded():
                pass
            case MatchEnd() | DealRecord() if entry.match not in shown:
                pass
            case _:
                yield entry


def own_matches(state: State, name: str) -> list[Tally]:
    return [tally for tally in released(state) if name in tally.pairing.players and not tally.is_void]


def private_lines(state: State, name: str, others: list[Line]) -> Iterator[Line]:
    """Of a rival it has the calls, the cards, the explanations, and the system that it declared at the table."""
    tallies = own_matches(state, name)
    met = {rival for tally in tallies for rival in tally.pairing.players}

    def bot(record: BotRecord) -> BotRecord:
        if record.name != name:
            return BotRecord(name=record.name, spec="", system=record.system if record.name in met else "")
        return own(record)

    def own(record: BotRecord) -> BotRecord:
        parts = {role: own(part) for role, part in record.roles.items()}
        return replace(
            _bare(record), spec=record.spec if record.spec in SYSTEMS else "", options=record.options, **parts
        )

    yield _heading(state, tuple(map(bot, state.run.bots)), name)
    for entry in others:
        yield (
            replace(entry, bot=entry.bot and bot(entry.bot), seed=None, seed_hash=entry.hash)
            if isinstance(entry, Ruling)
            else entry
        )
    for tally in tallies:
        for deal in state.deals([tally]):
            yield _own_deal(state, deal, name)
        if tally.end:
            yield tally.end


def schedule_lines(state: State, last_line: int) -> list[Line]:
    """The rulings and the rounds, without which the matches would have no numbers."""
    return [entry for entry in _entries(state, last_line) if isinstance(entry, Round | Ruling)]


def _own_deal(state: State, deal: DealRecord, name: str) -> DealRecord:
    mine = [player == name for player in deal.players]
    choosers = [deal.dealer.after(place) for place in range(len(deal.calls))]
    if contract := deal.contract:
        hands = [seat for trick in tricks_of(contract, deal.play) for seat, _ in trick]
        stand_ins = state.tallies[deal.match - 1].pairing.stand_ins
        choosers += [chooser_of(seat, contract, stand_ins) for seat in hands]
    return replace(
        deal,
        noted=[
            note for note in deal.noted if note.action in range(len(choosers)) and mine[choosers[note.action].index]
        ],
        faults=[fault for fault in deal.faults if mine[fault.seat.index]],
        times=BySeat(*(time if is_mine else Thinking() for time, is_mine in zip(deal.thinking, mine, strict=True))),
        seeds=BySeat(*(seed if is_mine else None for seed, is_mine in zip(state.seat_seeds(deal), mine, strict=True))),
    )
