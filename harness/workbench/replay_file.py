"""`replay FILE`: puts the decisions of a file of records to a bot, and compares its cards with them double dummy."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness.common.errors import InputError
from harness.common.tasks import run_interruptibly
from harness.config.options import Options
from harness.events.confining import advice_on_failure, apply_sandbox_options, confined
from harness.events.entries import entry, with_options
from harness.events.intake import unpacked_if_zip
from harness.events.scratch import ScratchFolder
from harness.events.watcher import Watcher
from harness.rules import Card, Play
from harness.solver import require_solver
from harness.solver.pool import answers
from harness.solver.questions import Question
from harness.workbench.debugging import debug, debugged
from harness.workbench.file_decisions import select, sitting_for
from harness.workbench.findings import PARTS, FileDeal, FileFindings, Replayed, kind_of
from harness.workbench.replayer import Replayer

# For each deal, by the number of an action: the part of the game, and the bot's card.
_Cards = dict[FileDeal, dict[int, tuple[str, Card]]]


def replay_file(
    path: Path,
    player: str | None,
    bot: object,
    options: Options,
    by_name: object,
    watcher: Watcher,
    on_solved: Callable[[int, int], None],
) -> FileFindings:
    if bot is None:
        raise InputError(f"{path} is a file of records, and names no bot to ask. Give one with --bot SPEC.")
    if options.match is not None:
        raise InputError("--match is for a run. In a file, choose records with --as, --board or --room.")
    selection = select(path, player, options, watcher.warn)
    if selection.needs_solver:
        require_solver()
    settings = options.settings()
    with contextlib.closing(ScratchFolder()) as scratch, contextlib.closing(watcher):
        [entrant] = with_options([unpacked_if_zip(entry(bot), scratch.make).read()], options.option, by_name).values()
        scratch.add_caches()
        if entrant.endpoint.needs_whole_deals:
            raise InputError(
                f"{entrant.name} can play only whole deals, from their first call, so it cannot replay a file."
            )
        named, options = apply_sandbox_options({entrant.name: entrant}, options, watcher.warn)
        [entrant] = confined(named, options, deals_file=str(path)).values()
        if options.pdb:
            debugged(entrant)
        found = FileFindings(entrant.name, options.board is not None, options.gate)
        found.records, found.skipped = selection.records, selection.skipped
        cards: _Cards = {}
        replayer = Replayer(entrant, settings, partial(_hear, found, cards, selection.decisions, watcher))
        run_interruptibly(partial(replayer.run, map(sitting_for, selection.groups.values())))
        found.sort()
        if found.faults and (advice := advice_on_failure(entrant)):
            watcher.say(advice)
        if options.pdb:
            watcher.close()
            debug(entrant, settings, found, lambda decision: sitting_for([decision.recording]))
        _add_costs(found, cards, on_solved)
    return found


def _hear(found: FileFindings, cards: _Cards, total: int, watcher: Watcher, decision: Replayed) -> None:
    deal = decision.source
    assert isinstance(deal, FileDeal)
    if decision.now in deal.positions.alike.get(decision.action, ()):
        decision = decision._replace(now=decision.was)
    found.add(decision)
    if not found.keeps_all:
        watcher.progressed("Replayed", found.asked.total(), total)
    if not decision.is_forced:
        part = PARTS[kind_of(decision)]
        found.parts[part].decisions += 1
        found.parts[part].same += decision.now is decision.was and not decision.fault
        if isinstance(decision.now, Card) and deal.is_whole_deal_known:
            cards.setdefault(deal, {})[decision.action] = part, decision.now


def _add_costs(found: FileFindings, cards: _Cards, on_solved: Callable[[int, int], None]) -> None:
    """Adds up the tricks that the bot's cards and the record's gave away, double dummy."""
    deals: dict[Question, list[FileDeal]] = {}
    for deal, chosen in cards.items():
        positions = deal.positions
        assert positions.contract is not None
        played = (move.choice for move in positions.moves[: max(chosen) + 1] if isinstance(move.choice, Card))
        question = Question.of(positions.board.deal, positions.contract, " ".join(map(str, played)))
        deals.setdefault(question._replace(every_card="yes"), []).append(deal)
    if deals:
        on_solved(0, len(deals))
    for done, (question, answer) in enumerate(answers(deals), 1):
        for deal in deals[question]:
            _add_deal_costs(found, deal, cards[deal], answer)
        on_solved(done, len(deals))


def _add_deal_costs(found: FileFindings, deal: FileDeal, chosen: dict[int, tuple[str, Card]], answer: str) -> None:
    """`answer` has a hexadecimal digit for each legal card at each turn: the tricks that its side then takes."""
    positions, digits = deal.positions, iter(answer)
    assert positions.contract is not None
    play = Play(positions.board.deal, positions.contract)
    for action, move in enumerate(positions.moves[: max(chosen) + 1]):
        if not isinstance(move.choice, Card):
            continue
        values = {card: int(next(digits), 16) for card in play.legal_cards}
        if action in chosen:
            part, card = chosen[action]
            best, agreement = max(values.values()), found.parts[part]
            cost, recorded_cost = best - values[card], best - values[move.choice]
            agreement.solved += 1
            agreement.tricks += cost
            agreement.recorded_tricks += recorded_cost
            if card is not move.choice:
                found.costs[deal.unit, action] = cost, recorded_cost
        play.add(move.choice)
