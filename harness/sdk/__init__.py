"""What a Python bot imports. The names here are public; the modules behind them are not."""

from harness.sdk.bot import Action, Bot, Seating, Subscription
from harness.sdk.server import serve
from harness.sdk.turn import Turn, Update, View

__all__ = ["Action", "Bot", "Seating", "Subscription", "Turn", "Update", "View", "serve"]
