"""Our encodings, against OpenSpiel's and pgx's own, and the examples in docs/reference/research.md."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pyspiel
import pytest

from harness import api
from harness.rules import Call, Card, Deal, Hand, IllegalCall, IllegalCard, Seat, Vulnerability
from harness.sdk import Turn, openspiel, pgx
from tests.sdk.tables import make, new_table, random_deals, turn_at
from tests.support import ROOT

NETWORK, SAMPLER = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/reference/research.md").read_text("utf-8"), re.DOTALL
)
HAND = "AQ32.KJ4.A98.Q76"


def spelt(choice):
    """As OpenSpiel's `action_to_string` has it, so that no number is taken on trust."""
    if isinstance(choice, Card):
        return choice.symbol.replace("T", "10")
    return {Call.DOUBLE: "Dbl", Call.REDOUBLE: "RDbl"}.get(choice, choice.symbol)


def dealt(deal, dealer, vulnerability):
    sides = {"dealer_vul": dealer.side in vulnerability, "non_dealer_vul": dealer.left.side in vulnerability}
    state = pyspiel.load_game("bridge", {"use_double_dummy_result": False, **sides}).new_initial_state()
    for cards in zip(*(deal[dealer.after(player)] for player in range(4)), strict=True):
        for card in cards:
            state.apply_action(state.string_to_action(spelt(card)))
    return state


def weights(rows, columns, first_call):
    """Whole numbers, so that no sum depends on its order. Low calls are favoured, to give auctions some length."""
    matrix = np.random.default_rng(1).integers(-50, 50, (rows, columns))
    matrix[:, first_call:] -= np.arange(38)
    return matrix.astype(np.float32)


def test_openspiel_sees_the_same_at_every_turn():
    seen = []
    for board, decisions in random_deals(4):
        real = dealt(board.deal, board.dealer, board.vulnerability)
        for turn, choice in decisions:
            ours = openspiel.observation(turn)
            assert ours.dtype == np.float32 and ours.tolist() == real.observation_tensor()
            assert openspiel.legal_mask(turn).tolist() == real.legal_actions_mask()
            action = real.string_to_action(spelt(choice))
            assert openspiel.choice(turn, action) is choice
            real.apply_action(action)
            seen.append((turn.seat, turn.acting, int(ours[:4].argmax())))
    # From each seat: a call, an opening lead, a defender's card, and declarer's from either hand.
    assert len(seen) > 3000 and len(set(seen)) == 20


def test_a_state_looks_the_same_and_can_be_played_out():
    guessed = 0
    for board, decisions in random_deals(1):
        real = dealt(board.deal, board.dealer, board.vulnerability)
        for turn, choice in decisions:
            state = openspiel.state(turn)
            assert state.current_player() == real.current_player()
            assert state.information_state_string() == real.information_state_string()
            assert state.observation_tensor() == real.observation_tensor()
            # OpenSpiel lets a revoke be applied, but does not list it.
            again = state.get_game().new_initial_state()
            for action in state.history():
                assert action in again.legal_actions()
                again.apply_action(action)
            guessed += str(state) != str(real)
            real.apply_action(real.string_to_action(spelt(choice)))
    assert guessed > 500


def test_a_state_is_fixed_by_the_turn_and_leaves_its_generator_alone():
    turn = Turn.parse(HAND, seed=1)
    assert openspiel.state(turn).history() == openspiel.state(turn).history()
    assert openspiel.state(turn).history() != openspiel.state(Turn.parse(HAND, seed=2)).history()
    assert turn.random.random() == Turn.parse(HAND, seed=1).random.random()


def test_the_manuals_network_chooses_at_our_table_as_it_does_in_openspiel(tmp_path):
    assert len([line for line in NETWORK.splitlines() if line]) <= 10
    (tmp_path / "network.py").write_text(NETWORK)
    np.save(tmp_path / "weights.npy", matrix := weights(571, 90, 52))
    bot = tmp_path / "network.py"
    run = api.match(bot, "random", count=16, seed="s", jobs=1, out=tmp_path / "run", progress=False)
    compared = []
    for deal in run.deals():
        assert not deal.faults
        state = dealt(deal.deal, deal.auction.dealer, next(deal.turns())[0].vulnerability)
        for turn, choice in deal.turns():
            if (turn.seat.index % 2 == 0) == (deal.room == "open"):
                logits = np.array(state.observation_tensor()) @ matrix
                assert state.action_to_string(max(state.legal_actions(), key=logits.__getitem__)) == spelt(choice)
                compared.append(choice)
            state.apply_action(state.string_to_action(spelt(choice)))
    assert len(compared) > 900 and len(set(compared)) > 60


def test_the_manuals_policy_is_given_states():
    names = {}
    exec("from harness.sdk import Bot, openspiel\n" + SAMPLER, names)
    for turn in Turn.parse(HAND), Turn.parse(HAND, "1NT P P P"):
        assert names["Sampler"]().play(turn) in (turn.legal_calls or turn.legal_cards)


def test_pgxs_observation_is_openspiels_without_the_phase():
    for _, decisions in random_deals(1):
        for turn, choice in (decision for decision in decisions if isinstance(decision[1], Call)):
            assert np.array_equal(pgx.observation(turn), openspiel.observation(turn)[4:484])
            assert np.array_equal(pgx.legal_mask(turn), openspiel.legal_mask(turn)[52:])
            assert pgx.choice(turn, np.int32(choice.index)) is choice


@pytest.mark.slow
def test_pgx_sees_the_same_and_its_policy_chooses_the_same(tmp_path, monkeypatch):
    if not find_spec("uv"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs uv, of the extra 'lint', to install pgx")
    np.save(tmp_path / "weights.npy", weights(480, 38, 0))
    # In an environment apart: JAX is 400 MB, and pgx installs a package called `tests`, which would hide ours.
    uv = [sys.executable, "-m", "uv", "run", "--quiet", "--python", sys.executable]
    subprocess.run([*uv, "--script", ROOT / "tests/sdk/pgx_auctions.py"], cwd=tmp_path, check=True)
    theirs = dict(np.load(tmp_path / "auctions.npz"))
    monkeypatch.chdir(tmp_path)
    exec(NETWORK.replace("openspiel", "pgx"), names := {})
    seen, calls = [], set()
    for game, (deal, dealer, vulnerable) in enumerate(zip(*map(theirs.get, ("deal", "dealer", "vul")), strict=True)):
        table = new_table(
            Deal(*(Hand(map(Card.parse, hand)) for hand in deal.tolist())),
            Seat.NORTH.after(dealer),
            list(Vulnerability)[vulnerable],
        )
        for step in np.flatnonzero(~theirs["over"][:, game]):
            turn = turn_at(table)
            ours, real = pgx.observation(turn), theirs["observation"][step, game]
            assert ours.dtype == real.dtype and np.array_equal(ours, real)
            assert np.array_equal(pgx.legal_mask(turn), theirs["mask"][step, game])
            assert names["Network"]().act([turn]) == [pgx.choice(turn, theirs["best"][step, game])]
            make(table, call := pgx.choice(turn, theirs["made"][step, game]))
            seen.append((turn.seat, dealer, vulnerable))
            calls.add(call)
        assert table.auction.is_over
    assert len(seen) > 4000 and len(set(seen)) == 64 and len(calls) == 38


def test_a_wrong_action_is_explained():
    call, card = Turn.parse(HAND, "1NT"), Turn.parse(HAND, "1NT P P P")
    for module, turn, action, error, words in [
        (openspiel, call, 55, IllegalCall, "does not outrank 1NT"),
        (openspiel, call, 0, ValueError, "action 0 is C2, but a call, 52 to 89, is wanted"),
        (openspiel, card, 52, ValueError, "a card, 0 to 51, is wanted"),
        (openspiel, card, 0, IllegalCard, "C2 is not in your hand"),
        (openspiel, call, -1, ValueError, "numbered 0 to 89"),
        (pgx, call, 38, ValueError, "numbered 0 to 37"),
        (pgx, call, 2, IllegalCall, "redoubled"),
        (pgx, call, 0.5, TypeError, "integer"),
        (pgx, card, 0, ValueError, "--bidding-only"),
    ]:
        with pytest.raises(error, match=words):
            module.choice(turn, action)


def test_only_a_state_needs_its_library_and_a_plain_bot_imports_none_of_this():
    code = f"""
import sys
sys.modules.update(pyspiel=None, pgx=None, jax=None)
import harness.sdk as sdk
assert not {{"numpy", "harness.sdk.choice_parser", "harness.sdk.turn_text"}} & set(sys.modules)
turn = sdk.Turn.parse("{HAND}")
print(len(sdk.openspiel.observation(turn)), len(sdk.pgx.observation(turn)))
sdk.openspiel.state(turn)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.split() == ["571", "480"] and "pip install open_spiel" in done.stderr
