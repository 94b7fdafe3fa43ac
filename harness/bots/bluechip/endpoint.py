"""The endpoint for a Blue Chip client, made from its `bot.toml`."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from harness.bots.bluechip.control import CHOSEN_TMPDIR, LEAVING_TIME, TERMINATION_TIME
from harness.bots.bluechip.switches import Switches
from harness.bots.endpoints import Program
from harness.common.errors import InputError

if TYPE_CHECKING:
    from harness.bots.entrant import Entrant
    from harness.bots.launcher import LaunchedProgram, Launcher
    from harness.bots.link import Link
    from harness.config.options import Options
    from harness.protocol import bot_pb2 as pb


@dataclass(frozen=True, kw_only=True)
class BlueChip(Program):
    """A Blue Chip client, seated through an adapter process.

    `command` is the client's, which the adapter starts. With none, a person starts the client.
    """

    # The switches that differ from their defaults.
    switches: Mapping[str, Any]
    needs_whole_deals: bool = True
    exit_time: float = LEAVING_TIME + TERMINATION_TIME + 1
    # Another bot plays its cards.
    only_bids: bool = False

    @classmethod
    def of(cls, given: Mapping[str, Any], where: str, **program: Any) -> BlueChip:
        """Makes the endpoint from `given`, which is the contents of the client's `bot.toml`."""
        client = program["command"]
        if client and not any("{port}" in word for word in client):
            raise InputError(
                f"{where}: 'command' needs {{port}} in an argument, to tell the client where to connect. "
                "For a client that you start yourself, leave 'command' out."
            )
        for key in ("host", "port") if client else ():
            if key in given:
                raise InputError(f"{where}: '{key}' is for a client with no 'command'. A command gets {{{key}}}.")
        # A bot with no command must not run any code here, since its adapter is not confined.
        for key in () if client else ("build", "env"):
            if key in given:
                raise InputError(f"{where}: '{key}' has no effect without a 'command'")
        if given.get("options"):
            raise InputError(f"{where}: the Blue Chip protocol cannot send 'options'. Put them in 'command'.")
        usual = {key: getattr(Switches(), key) for key in Switches.__struct_fields__}
        changed = {key: given[key] for key, value in usual.items() if given.get(key, value) != value}
        return cls(switches=changed, trusted=not client, is_local=not client, **program)

    @property
    def words(self) -> tuple[str, ...]:
        # These are meant for the client's Python, and could break the adapter's.
        isolated = ("-E",) if self.env.keys() & {"PYTHONPATH", "PYTHONHOME"} else ()
        switches = json.dumps({**self.switches, **({"only_bids": True} if self.only_bids else {})})
        return ("{python}", "-P", *isolated, "-m", "harness.bots.bluechip", switches, *self.command)

    @property
    def least_times(self) -> Mapping[str, float]:
        # A person needs longer than a program.
        return {} if self.command else {"start_time": 600.0}

    @property
    def own_rules(self) -> Mapping[str, str]:
        return {
            "start": "A Blue Chip client must connect to the table and take its seat within --start-time.",
            "crash": "A Blue Chip client must stay connected until the end of the session.",
        }

    @property
    def advice_when_late(self) -> str:
        how = "Its command must make it connect to {host} at {port}, and ask for {seat}, with no click or key."
        return f"{how}\n{super().advice_when_late}" if self.command else ""

    def launch(self, launcher: Launcher, name: str) -> LaunchedProgram:
        env = {CHOSEN_TMPDIR if key == "TMPDIR" else key: value for key, value in self.env.items()}
        return Program.launch(replace(self, env=env), launcher, name)

    def link(self, launched: LaunchedProgram | None, hello: pb.Hello, start_time: float) -> Link:
        from harness.bots.bluechip.link import AdapterLink

        assert launched is not None
        return AdapterLink(launched.address, hello, start_time, by_hand=not self.command)

    def for_bidding(self) -> BlueChip:
        return replace(self, only_bids=True)

    def unfit(self, phases: Collection[bool]) -> str | None:
        if True in phases and False not in phases:
            return "speaks the Blue Chip protocol, in which a client plays only the contracts that it has bid"
        if True in phases and self.switches.get("skips_play"):
            return "has skips-play in its bot.toml, so it plays no cards. Use --bidding-only, or --cards NAME=SPEC"
        return None

    def warnings(self, entrant: Entrant, options: Options) -> Iterator[str]:
        speaks = f"{entrant.name} speaks the Blue Chip protocol, which"
        if options.format == "rubber":
            yield f"{speaks} has no part-scores. In a rubber it is told the vulnerability, but not the score."
        if entrant.options:
            yield f"{speaks} cannot send --option. Put its settings in its bot.toml."
        if (options.bidding_only or self.only_bids) and not self.switches.get("skips_play"):
            again = "is started" if self.command else "must connect"
            yield (
                f"{speaks} cannot end a deal after the auction, so it {again} again after each contract. "
                "If it can be set to bid only, add skips-play = true to its bot.toml."
            )
