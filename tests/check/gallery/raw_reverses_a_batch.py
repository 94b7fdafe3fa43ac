"""Takes its turns off a stack."""

from plain import Raw


class Broken(Raw):
    def actions(self, turns):
        return super().actions(turns[::-1])


Broken().serve()
