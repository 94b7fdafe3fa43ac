"""Choosing a call: by the network, and where that is close, by bidding the rivals out on sampled layouts."""

import math
import time
from collections.abc import Sequence

import numpy as np

from harness.rules import Call
from harness.sdk import Turn
from reference_bots.master import judgement, sampling, tricks
from reference_bots.master.auctions import Auctions
from reference_bots.master.holdings import Array, holdings
from reference_bots.master.system.rule import CALLS

# Calls within this many IMPs of the best are bid out.
_CLOSE = 0.7
# The usual error in the network's IMPs between two calls.
_DOUBT = 0.55
# Both are this much greater with a part-score, which few of the network's lessons had.
_IN_A_RUBBER = 4
_LAYOUTS_A_SECOND = 1000


def choose(turn: Turn, history: Sequence[Auctions], count: int, deadline: float = math.inf) -> tuple[Call, str]:
    """The call, and what was weighed. `count` is the number of layouts for a close one."""
    at = history[-1]
    values = judgement.values_at(at, holdings(turn.hand)[:, None])[:, 0]
    calls = np.argsort(-values, kind="stable")[:4]
    calls = calls[values[calls] > judgement.BARRED]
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
        if (gains := _bid_out(at, calls[:close], layouts, deadline)) is not None:
            trust = doubt / (doubt + 1.3 * (gains.var(1) + 1) / gains.shape[1])
            values[1:close] += (trust * (gains.mean(1) - values[:close]))[1:]
            how = f"over {gains.shape[1]} layouts"
    best, *others = np.argsort(-values, kind="stable")
    losses = ", ".join(f"{CALLS[calls[each]].symbol} {values[best] - values[each]:.1f}" for each in others)
    why = f"IMPs that other calls lose {how}: {losses}" if others else "The system has no other call"
    return CALLS[calls[best]], why


def _bid_out(at: Auctions, calls: Array, layouts: Array, deadline: float) -> Array | None:
    """Each call's IMPs against the first, on each layout; None if time runs out."""
    sign, shape = 1 - at.made % 2 * 2, (len(calls), layouts.shape[-1])
    layouts, lines = np.tile(layouts, len(calls)), np.arange(math.prod(shape))
    # Layouts whose auctions are still alike share the work of reading them: `which` has each one's auction.
    which, calls, public = np.zeros_like(lines), np.repeat(calls, shape[1]), at.features()
    ends = []
    while time.monotonic() < deadline:
        over = (calls == 0) & (at.passes >= 2)[which]
        ends.append((lines[over], *(each[..., which[over]] for each in at.contracts())))
        if over.all():
            lines, *contracts = (np.concatenate(each, -1) for each in zip(*ends, strict=True))
            scores = tricks.scores(at.networks["tricks"], layouts[..., lines], *contracts)[:, np.argsort(lines)]
            scores = scores.reshape(-1, *shape)
            return sign * tricks.swing(scores, scores[:, :1])
        lines = lines[~over]
        branches, which = np.unique((which * len(CALLS) + calls)[~over], return_inverse=True)
        source, calls = np.divmod(branches, len(CALLS))
        at = at[source]
        at.add(calls, at.call_features((public[0][..., source], public[1][..., source]), calls))
        public = at.features()
        features = public[0].take(which, -1), public[1].take(which, -1)
        calls = judgement.values(at[which], features, layouts[at.made % 4][:, lines]).argmax(0)
    return None
