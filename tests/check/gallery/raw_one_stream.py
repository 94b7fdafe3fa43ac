"""Exits when its first stream ends."""

import os

from plain import Raw


class Broken(Raw):
    def stream(self, requests, context):
        yield from super().stream(requests, context)
        os._exit(0)


Broken().serve()
