"""Answers Hello as it would an update."""

from plain import Raw

from harness.protocol import bot_pb2 as pb


class Broken(Raw):
    def respond(self, request):
        return pb.PlayResponse() if request.HasField("hello") else super().respond(request)


Broken().serve()
