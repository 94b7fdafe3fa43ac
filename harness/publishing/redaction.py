"""The copies of a log that `publish` makes: one for everybody, and one for each entrant.

Line types, and the keys of a bot, are copied by name, so that one added later stays private until it is listed here.
"""

from collections.abc import Iterable, Iterator

from msgspec import UNSET
from msgspec.structs import astuple, replace

from harness.bots.house import SYSTEMS
from harness.rules.play import tricks_of
from harness.runs.lines import (
    AWAY,
    HOME,
    VERSION,
    BotChanged,
    BotRecord,
    BySeat,
    DealRecord,
    LeftOut,
    Line,
    MatchEnd,
    Round,
    Ruling,
    Run,
    Thinking,
    chooser_of,
)
from harness.runs.log import DamagedLine
from harness.runs.sharing import publishable
from harness.runs.state import State
from harness.runs.tally import Tally


def public_lines(state: State, last_line: int, title: str) -> Iterator[Line]:
    """The public copy. That of a finished run verifies; until then it lacks the seeds, and some deals."""
    is_over = state.is_over
    shown = {tally.pairing.number for tally in publishable(state)}
    yield _first_line(state, map(_public_bot, state.run.bots), title, "")
    for entry in _entries(state, last_line):
        match entry:
            case DealRecord() if entry.match in shown:
                faults = [replace(fault, detail="", attempted=None) for fault in entry.faults]
                yield replace(entry, noted=[], faults=faults)
            case Ruling():
                entry = replace(entry, bot=entry.bot and _public_bot(entry.bot))
                yield entry if is_over else _without_seed(entry)
            case BotChanged():
                yield BotChanged(entry.name, entry.fingerprint, entry.time)
            case Round():
                yield entry
            case MatchEnd() if is_over:
                yield entry
    if not is_over:
        yield from _results(state)


def private_lines(state: State, name: str, schedule: Iterable[Round | Ruling], title: str) -> Iterator[Line]:
    """An entrant's copy: its own deals, and every match's result.

    Of a rival it has only what is public: the calls, the cards, the explanations and the declared system.
    """

    def bot(record: BotRecord) -> BotRecord:
        return _own_bot(record) if record.name == name else _public_bot(record)

    yield _first_line(state, map(bot, state.run.bots), title, name)
    for entry in schedule:
        yield _without_seed(replace(entry, bot=entry.bot and bot(entry.bot))) if isinstance(entry, Ruling) else entry
    for deal in state.deals(own_matches(state, name)):
        yield _own_deal(state, deal, name)
    yield from _results(state)


def own_matches(state: State, name: str) -> list[Tally]:
    """The matches whose deals are in that entrant's copy."""
    return [tally for tally in publishable(state) if name in tally.pairing.players and not tally.is_void]


def schedule_lines(state: State, last_line: int) -> list[Round | Ruling]:
    """The rounds and the rulings, without which the matches would have no numbers."""
    return [entry for entry in _entries(state, last_line) if isinstance(entry, Round | Ruling)]


def _entries(state: State, last_line: int) -> Iterator[Line]:
    # No further than the state has read, since the referee may have gone on.
    for number, _, entry in state.log.lines():
        if number > last_line:
            return
        assert not isinstance(entry, DamagedLine)
        yield entry


def _first_line(state: State, bots: Iterable[BotRecord], title: str, reader: str) -> Run:
    run = state.run
    left_out = (LeftOut(each.name, "", "It could not be read, built or started.") for each in run.left_out)
    return replace(
        run,
        # A reader of version 1 would deal from an empty seed.
        version=max(run.version, VERSION),
        seed=run.seed if state.is_over and not reader else "",
        bots=tuple(bots),
        given=run.given if state.is_over else (),
        deals_file=None,
        event_file=None,
        left_out=() if reader else tuple(left_out),
        published={"seed_hash": run.hash, "title": title, "for": reader},
        under_way={tally.pairing.number: tally.units for tally in state.owed if tally.units} or UNSET,
    )


def _results(state: State) -> Iterator[MatchEnd]:
    """The result of each finished match that counts, for a copy from whose deals they do not all follow."""
    for tally in state.counting:
        if tally.end:
            yield replace(tally.end, faults=(tally.faults[HOME], tally.faults[AWAY]))


def _without_seed(ruling: Ruling) -> Ruling:
    return replace(ruling, seed=None, seed_hash=ruling.hash)


def _public_bot(bot: BotRecord) -> BotRecord:
    """The bot without its spec, options or paths."""
    return BotRecord(
        name=bot.name,
        spec="",
        house=bot.house,
        version=bot.version,
        trusted=bot.trusted,
        fingerprint=bot.fingerprint,
        system=bot.system,
        grants={key: value for key, value in bot.grants.items() if key in ("network", "memory")},
        uses=(),
        cards=bot.cards and _public_bot(bot.cards),
        partner=bot.partner and _public_bot(bot.partner),
        start_time=bot.start_time,
        hang_time=bot.hang_time,
    )


def _own_bot(bot: BotRecord) -> BotRecord:
    """The bot as its own entrant sees it: with its options, and its spec if that names a house robot."""
    parts = {role: _own_bot(part) for role, part in bot.roles.items()}
    return replace(_public_bot(bot), spec=bot.spec if bot.spec in SYSTEMS else "", options=bot.options, **parts)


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
        usage=BySeat(*(each if is_mine else {} for each, is_mine in zip(astuple(deal.usage), mine, strict=True)))
        if deal.usage
        else UNSET,
        seeds=BySeat(*(seed if is_mine else None for seed, is_mine in zip(state.seat_seeds(deal), mine, strict=True))),
    )
