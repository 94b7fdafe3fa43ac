"""Entrants, which are the named bots of a run, and endpoints, which say how each is reached."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from msgspec import structs

from harness.common.errors import InputError
from harness.rules import Seat
from harness.runs.lines import BotRecord, role_at

if TYPE_CHECKING:
    from harness.bots.confinement.policy import Confinement
    from harness.bots.launcher import LaunchedProgram, Launcher
    from harness.bots.link import Link
    from harness.config.options import Options, Settings
    from harness.protocol import bot_pb2 as pb


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    """How one kind of bot is started and reached. A subclass overrides only what that kind has.

    `spec` names the bot again from any working directory.
    """

    spec: str
    # It is not confined, so the referee can neither keep its seats apart nor hide the deals from it.
    trusted: bool = False
    # It is reached from this process alone, so it takes one job and no cluster.
    is_local: bool = False
    # A person is timed only on a clock, and only for turns.
    is_person: bool = False
    # It cannot join a deal in the middle.
    needs_whole_deals: bool = False

    @property
    def own_paths(self) -> tuple[Path, ...]:
        """The files and folders that the sandbox keeps from the other bots."""
        return ()

    @property
    def has_build(self) -> bool:
        return False

    @property
    def least_times(self) -> Mapping[str, float]:
        """As `Entrant.times`, for every bot of this kind."""
        return {}

    @property
    def own_rules(self) -> Mapping[str, str]:
        """Those of the checker's rules that read otherwise for this kind."""
        return {}

    @property
    def advice_when_late(self) -> str:
        """For one whose process is not ready in time."""
        return ""

    async def prepare(self, launcher: Launcher, name: str) -> None:
        """Builds the bot. Raises `StartError`, as `launch` does."""

    def launch(self, launcher: Launcher, name: str) -> LaunchedProgram | None:
        """Starts a process for one seat, if the bot has processes."""
        return None

    def link(self, launched: LaunchedProgram | None, hello: pb.Hello, start_time: float) -> Link:
        raise NotImplementedError

    def confined(self, confinement: Confinement, grants: Mapping[str, Any]) -> Self:
        return self

    def for_bidding(self) -> Self:
        """As it must be where another bot plays its cards."""
        return self

    def debugged(self, descriptors: str, stops: Sequence[tuple[int, int]]) -> Self | None:
        """As it must be to stop in pdb at those deals and actions, if it can. `descriptors` are the terminal's."""
        return None

    def unfit(self, phases: Collection[bool]) -> str | None:
        """Why it cannot be asked for just those: calls (False), cards (True) or both."""
        return None

    def warnings(self, entrant: Entrant, options: Options) -> Iterator[str]:
        """What this kind of bot cannot do in such an event."""
        return iter(())

    def facts(self) -> dict[str, Any]:
        """What the log says of this kind of bot, such as its fingerprint."""
        return {}


@dataclass(frozen=True, slots=True, kw_only=True)
class Entrant:
    """A named bot in a run, with its options.

    `grants` is what the organiser allows it inside the sandbox, and `times` the limits that its bot.toml asks for.
    `roles` holds the other bots that it is composed with, as "cards" or "partner". Each is named NAME.ROLE, and has
    the entrant's name as its `team`.
    """

    name: str
    endpoint: Endpoint
    system: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    grants: Mapping[str, Any] = field(default_factory=dict)
    roles: Mapping[str, Entrant] = field(default_factory=dict)
    team: str = ""
    times: Mapping[str, float] = field(default_factory=dict)
    # The keys of `options` that the organiser set.
    given_options: tuple[str, ...] = ()

    def given(self, options: Mapping[str, str]) -> Entrant:
        """The entrant with options that the organiser sets, which override those of its bot.toml."""
        keys = tuple(dict.fromkeys([*self.given_options, *options]))
        return replace(self, options={**self.options, **options}, given_options=keys)

    def own_settings(self, settings: Settings) -> Settings:
        """The run's settings as they hold for this bot alone, and not for the others that it is composed with."""
        given = set(settings.given_times)
        for name, seconds in (*self.times.items(), *self.endpoint.least_times.items()):
            if name not in given and seconds > getattr(settings, name):
                settings = structs.replace(settings, **{name: seconds})
        return settings

    @property
    def parts(self) -> list[Entrant]:
        return [self, *self.roles.values()]

    def part_for(self, seat: Seat, is_play: bool) -> Entrant:
        return self.roles.get(role_at(seat, is_play, self.roles), self)

    def composed(self, **roles: Entrant) -> Entrant:
        named = {role: replace(part, name=f"{self.name}.{role}", team=self.name) for role, part in roles.items()}
        endpoint = self.endpoint.for_bidding() if "cards" in roles else self.endpoint
        return replace(self, endpoint=endpoint, roles={**self.roles, **named})

    def with_parts(self, change: Callable[[Entrant], Entrant]) -> Entrant:
        return replace(change(self), roles={role: change(part) for role, part in self.roles.items()})

    def with_endpoints(self, change: Callable[[Entrant], Endpoint]) -> Entrant:
        return self.with_parts(lambda part: replace(part, endpoint=change(part)))

    def refuse_unfit(self, settings: Settings) -> None:
        """Raises `InputError` if a part cannot do what it would be asked."""
        for part in self.parts:
            phases = {phase for seat in Seat for phase in settings.phases if self.part_for(seat, phase) is part}
            if why := part.endpoint.unfit(phases):
                raise InputError(f"{part.name} {why}.")

    def record(self) -> BotRecord:
        own: dict[str, Any] = {"options": self.options, "system": self.system, "grants": self.grants, **self.times}
        own["given_options"] = self.given_options
        own |= {role: part.record() for role, part in self.roles.items()}
        trusted = any(part.endpoint.trusted for part in self.parts)
        return BotRecord(name=self.name, spec=self.endpoint.spec, trusted=trusted, **own, **self.endpoint.facts())


def all_parts(entrants: Mapping[str, Entrant]) -> dict[str, Entrant]:
    return {part.name: part for entrant in entrants.values() for part in entrant.parts}


def with_parts(entrants: Mapping[str, Entrant], parts: Mapping[str, Entrant]) -> dict[str, Entrant]:
    """The entrants, with those in the places of the parts that have the same names."""
    return {name: each.with_parts(lambda part: parts.get(part.name, part)) for name, each in entrants.items()}
