"""The baseline: N random deals of OpenSpiel's C++ bridge in one process, with no isolation and no log.

Each action builds the acting seat's observation, and is chosen as the `random` robot would choose it.
"""

import random
import sys

import pyspiel

PASS = 52


def main(deals: int) -> None:
    game = pyspiel.load_game("bridge", {"use_double_dummy_result": False})
    pack = list(range(52))
    for _ in range(deals):
        state = game.new_initial_state()
        random.shuffle(pack)
        for card in pack:
            state.apply_action(card)
        while not state.is_terminal():
            state.observation_tensor()
            choices = state.legal_actions()
            if choices[0] == PASS:
                choices = choices[1:4] if len(choices) > 1 and random.random() >= 0.6 else choices[:1]
            state.apply_action(random.choice(choices))


if __name__ == "__main__":
    main(int(sys.argv[1]))
