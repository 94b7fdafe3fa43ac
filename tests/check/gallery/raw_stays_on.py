"""Never looks at its standard input."""

from plain import Raw


class Broken(Raw):
    def wait(self, server):
        server.wait_for_termination()


Broken().serve()
