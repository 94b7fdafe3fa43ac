"""Is off by one in a request of several turns."""

from plain import Raw


class Broken(Raw):
    def actions(self, turns):
        return super().actions(turns[: max(1, len(turns) - 1)])


Broken().serve()
