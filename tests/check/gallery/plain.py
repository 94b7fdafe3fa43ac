"""Sound bots for the gallery's broken ones to depart from."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc

from harness.protocol import bot_pb2 as pb
from harness.rules import Call
from harness.sdk import Bot


class Plain(Bot):
    def call(self, turn):
        return Call.PASS

    def play(self, turn):
        return turn.legal_cards[0]


class Raw:
    """Speaks the protocol itself, so that it can get wrong what the SDK gets right."""

    def stream(self, requests, context):
        return map(self.respond, requests)

    def respond(self, request):
        if request.HasField("hello"):
            return pb.PlayResponse(ready=pb.Ready(name=type(self).__name__, max_tables=1024))
        if request.HasField("turns"):
            return pb.PlayResponse(actions=pb.Actions(actions=self.actions(request.turns.turns)))
        return pb.PlayResponse()

    def actions(self, turns):
        return [self.action(turn) for turn in turns]

    def action(self, turn):
        return pb.Action(call=pb.CALL_PASS) if turn.legal_calls else pb.Action(card=turn.legal_cards[0])

    def wait(self, server):
        sys.stdin.read()

    def serve(self):
        handler = grpc.stream_stream_rpc_method_handler(
            self.stream, pb.PlayRequest.FromString, pb.PlayResponse.SerializeToString
        )
        server = grpc.server(ThreadPoolExecutor(8))
        server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler("bridge.bot.v1.BotService", {"Play": handler})]
        )
        server.add_insecure_port(os.environ["BRIDGE_BOT_ADDRESS"])
        server.start()
        self.wait(server)
        os._exit(0)
