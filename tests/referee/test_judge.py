"""Responses without words are read by a short cut, so it is held here to the library's parsing."""

import random

import pytest
from google.protobuf.message import DecodeError

from harness.protocol import bot_pb2 as pb
from harness.referee import judge


def by_the_library(data, turns):
    try:
        actions = pb.PlayResponse.FromString(data).actions.actions
    except DecodeError:
        return None
    return [judge.Action.of(action) for action in actions] if len(actions) == turns else None


def random_action(rng):
    usual = rng.choice((pb.Action(call=rng.randint(1, 38)), pb.Action(card=rng.randint(1, 52))))
    odd = (pb.Action(), pb.Action(note="ab"), pb.Action(card=53), pb.Action(call=0), pb.Action(card=1, error="e"))
    return rng.choice(odd) if rng.random() < 0.05 else usual


def test_responses_whole_and_damaged():
    rng, read = random.Random(1), 0
    for _ in range(4000):
        count = rng.choice((1, 2, 3, 31, 32, 33))
        actions = pb.Actions(actions=[random_action(rng) for _ in range(count)])
        data = bytearray(pb.PlayResponse(actions=actions).SerializeToString())
        if rng.random() < 0.5:
            place = rng.randrange(len(data))
            data[place : place + rng.randint(0, 1)] = rng.choices(b"\0\2\x08\x0a\x10\x12\x80", k=rng.randint(0, 1))
        data, turns = bytes(data), max(1, count + rng.choice((0, 0, 0, 1, -1)))
        if (expected := by_the_library(data, turns)) is None:
            with pytest.raises(judge.MalformedResponse):
                judge.read_actions(data, turns)
        else:
            assert judge.read_actions(data, turns) == expected
            read += 1
    assert 1000 < read < 3000
