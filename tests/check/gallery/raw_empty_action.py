"""Forgets to put its call into the action."""

from plain import Raw

from harness.protocol import bot_pb2 as pb


class Broken(Raw):
    def action(self, turn):
        return pb.Action() if turn.legal_calls else super().action(turn)


Broken().serve()
