"""Text that cannot be read is one error; an action that the rules forbid is another."""


class NotationError(ValueError):
    """Text that does not spell a card, call, hand, deal, seat or contract."""


class IllegalAction(ValueError):
    """A call or card that the rules forbid. `rule` names the rule; the message gives the position."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(rule, message)
        self.rule = rule

    def __str__(self) -> str:
        return str(self.args[1])


class IllegalCall(IllegalAction):
    """`rule` is `insufficient-bid`, `illegal-double`, `illegal-redouble` or `auction-over`."""


class IllegalCard(IllegalAction):
    """`rule` is `revoke`, `card-not-held` or `play-over`."""
