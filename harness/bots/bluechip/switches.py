"""The keys of a `bot.toml` that only a Blue Chip client has."""

from typing import Annotated

from msgspec import Meta, Struct

_Host = Annotated[
    str,
    Meta(pattern=r"^\s*[^\s\x00][^\x00]*\Z", description='an address of this machine, or "0.0.0.0" for all of them'),
]


class Switches(Struct, frozen=True, kw_only=True):
    """A Blue Chip client's settings.

    `port` is North's, and the other seats' follow it. None leaves the choice to the adapter.
    """

    timing: bool = True
    # Off, because some clients fail on an alert, and one bot must not cause another's fault.
    alerts: bool = False
    lead_pause: Annotated[float, Meta(ge=0, le=10, description="0 to 10 seconds")] = 0
    skips_play: bool = False
    host: _Host = "127.0.0.1"
    port: Annotated[int, Meta(ge=1, le=65532, description="a whole number from 1 to 65532")] | None = None
