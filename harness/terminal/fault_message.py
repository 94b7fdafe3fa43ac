"""The message that tells a bot's author about a fault."""

from harness.runs.lines import BotRecord, DealRecord, Fault
from harness.runs.state import State
from harness.workers.slices import output_name

_BY_RULE = {"revoke": "revoked", "insufficient-bid": "bid too low"}
_BY_KIND = {
    "illegal": "broke a rule",
    "malformed": "sent a malformed response",
    "error": "reported an error",
    "timeout": "ran out of time",
    "crash": "crashed",
}


def bot_at_fault(deal: DealRecord, fault: Fault, state: State) -> BotRecord:
    """The entrant's own bot, or the one that plays its cards or partners it."""
    is_play = state.run.settings.play_only or (fault.action or 0) >= len(deal.calls)
    return state.bots[deal.players[fault.seat.index]].part_for(fault.seat, is_play)


def fault_message(deal: DealRecord, fault: Fault, state: State) -> str:
    name = bot_at_fault(deal, fault, state).name
    where, instead = f"board {deal.board.number}", ""
    if fault.action is not None and fault.action < len(deal.auction):
        where += f", call {fault.action + 1}"
        instead = "The referee passed instead."
    elif fault.action is not None:
        card = fault.action - len(deal.auction)
        where += f", trick {card // 4 + 1}"
        instead = f"The referee played {deal.play[card].symbol} instead."
    did = _BY_RULE.get(fault.rule or "") or _BY_KIND[fault.kind]
    how = f":\n{fault.detail.rstrip()}" if fault.kind == "error" else f": it {fault.detail.removesuffix('.')}."
    output = state.log.folder / "bots" / output_name(name, deal.match, deal.room, fault.seat)
    see = f"Its output is in {output}" if output.exists() else ""
    return f"{name} ({fault.seat}) {did} on {where}{how}\n{f'{instead} {see}'.strip()}".rstrip()
