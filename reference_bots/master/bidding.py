"""Choosing a call: by the network, and where that is close, by bidding the rivals out on sampled layouts."""

import math
import time
from collections.abc import Sequence

import numpy as np

from harness.rules import Call
from harness.sdk import Turn
from reference_bots.master import features, networks, sampling, tricks
from reference_bots.master.arrays import Array
from reference_bots.master.auctions import PASS
from reference_bots.master.bidders import BARRED
from reference_bots.master.holdings import holdings
from reference_bots.master.reading import Step
from reference_bots.master.system.rule import CALLS

# Calls within this many IMPs of the best are bid out.
_CLOSE = 1.2
# The usual error in the network's IMPs between two calls.
_DOUBT = 0.6
# Both are this much greater with a part-score, which few of the network's lessons had.
_IN_A_RUBBER = 3
_LAYOUTS_A_SECOND = 1000


def choose(turn: Turn, history: Sequence[Step], count: int, deadline: float = math.inf) -> tuple[Call, str]:
    """The call, and what was weighed. `count` is the number of layouts for a close one."""
    step, at = history[-1], history[-1].at
    values = step.values(holdings(turn.hand)[:, None])[:, 0]
    calls = np.argsort(-values, kind="stable")[:4]
    calls = calls[values[calls] > BARRED]
    values = values[calls] - values[calls[0]]
    scale = _IN_A_RUBBER if at.parts.any() else 1
    close, doubt = int((values > -scale * _CLOSE).sum()), (scale * _DOUBT) ** 2
    how = "by judgement"
    # Before anyone has bid, the layouts are too varied for a few to add anything.
    if close > 1 and count and at.bid[0] >= 0 and (left := deadline - time.monotonic()) > 0.1:
        # Dealing cannot be interrupted, so the clock sets a limit to it.
        count = int(min(count, _LAYOUTS_A_SECOND * left))
        layouts = sampling.layouts(
            turn, history, np.random.default_rng(turn.random.getrandbits(64)), 2 * count // close
        )
        if (gains := _bid_out(step, calls[:close], layouts, deadline)) is not None:
            trust = doubt / (doubt + 1.3 * (gains.var(1) + 1) / gains.shape[1])
            values[1:close] += (trust * (gains.mean(1) - values[:close]))[1:]
            how = f"over {gains.shape[1]} layouts"
    best, *others = np.argsort(-values, kind="stable")
    losses = ", ".join(f"{CALLS[calls[each]].symbol} {values[best] - values[each]:.1f}" for each in others)
    why = f"IMPs that other calls lose {how}: {losses}" if others else "The system has no other call"
    return CALLS[calls[best]], why


def _bid_out(step: Step, calls: Array, layouts: Array, deadline: float) -> Array | None:
    """Each call's IMPs against the first, on each layout; None if time runs out."""
    side, shape = step.at.made[0] % 2, (len(calls), layouts.shape[-1])
    layouts = np.tile(layouts, len(calls))
    if (contracts := _contracts(step, np.repeat(calls, shape[1]), layouts, deadline)) is None:
        return None
    inputs = tricks.features(tricks.as_declared(layouts, contracts.declarer), contracts.bid % 5)
    estimate = tricks.estimate(networks.trained()["tricks"], *inputs)
    scores = tricks.scores(contracts, *estimate).reshape(-1, *shape)
    gains: Array = (1 - 2 * side) * tricks.swing(scores, scores[:, :1])
    return gains


def _contracts(step: Step, calls: Array, layouts: Array, deadline: float) -> tricks.Contracts | None:
    """Where the auction ends after each call, on its layout; None if time runs out.

    The master bids all four hands, because the stranger would let a rash call go unpunished.
    """
    at, table, master, book = step.at, step.table, step.bidders[0], step.book
    # Layouts whose auctions are still alike share the work of reading them: `which` has each one's auction.
    lines, which = np.arange(len(calls)), np.zeros(len(calls), int)
    ends = []
    while time.monotonic() < deadline:
        over = (calls == PASS) & at.ends_with_a_pass[which]
        ends.append((lines[over], *(each[which[over]] for each in at.contracts())))
        if over.all():
            lines, *contracts = (np.concatenate(each) for each in zip(*ends, strict=True))
            return tricks.Contracts(*(each[np.argsort(lines)] for each in contracts))
        lines = lines[~over]
        branches, which = np.unique((which * len(CALLS) + calls)[~over], return_inverse=True)
        source, calls = np.divmod(branches, len(CALLS))
        at = master.after(at[source], features.taken(table, source), calls, book.entries(at.position[source], calls))
        table, hands = features.of_table(at), layouts[at.made[0] % 4][:, lines]
        agreements = book.agreements(at.position[which], hands)
        calls = master.values(at[which], features.taken(table, which), hands, agreements).argmax(0)
    return None
