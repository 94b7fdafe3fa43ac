"""Takes a request of no known kind for an error."""

from plain import Raw


class Broken(Raw):
    def respond(self, request):
        if request.WhichOneof("kind") is None:
            raise ValueError("unknown request")
        return super().respond(request)


Broken().serve()
