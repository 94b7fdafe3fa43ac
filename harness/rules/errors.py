"""The errors for text that cannot be read, and for an action that the rules forbid."""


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
    """An illegal call. `rule` is `insufficient-bid`, `illegal-double`, `illegal-redouble` or `auction-over`."""


class IllegalCard(IllegalAction):
    """An illegal card. `rule` is `revoke`, `card-not-held` or `play-over`."""
