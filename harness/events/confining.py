"""Decides which bots are confined and which are trusted, and tells each sandbox what to keep from its bot."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from harness.bots.confinement.advice import trust_advice
from harness.bots.confinement.backends import SandboxUnavailable, chosen_in_environment, find_backend
from harness.bots.confinement.builder import shown_paths
from harness.bots.confinement.grants import default_memory, memory_in_bytes
from harness.bots.confinement.policy import Confinement
from harness.bots.endpoints import Program
from harness.bots.entrant import Endpoint, Entrant, all_parts
from harness.common.errors import InputError, nearest
from harness.config.options import Options, Settings
from harness.runs.log import Log

Entrants = dict[str, Entrant]


def apply_sandbox_options(
    entrants: Mapping[str, Entrant], options: Options, warn: Callable[[str], None], left_out: bool = False
) -> tuple[Entrants, Options]:
    """Settles `sandbox` for a new run, and puts --trust and --memory among each bot's grants, which are logged.

    `left_out` says that --skip-broken has dropped an entrant, which --trust may name.
    """
    is_on = chosen_in_environment() != "off" if options.sandbox is None else options.sandbox
    options = structs.replace(options, sandbox=is_on, sandbox_by_default=is_on and options.sandbox is None)
    parts, trusted = all_parts(entrants), set(options.trust)
    for name in () if left_out else sorted(trusted - parts.keys()):
        raise InputError(f"--trust {name}: no bot has that name. {nearest(name, parts)}")
    memory = memory_in_bytes(options.memory) if options.memory is not None else None
    for part in parts.values():
        if options.is_strict and part.endpoint.trusted:
            warn(f"{part.name} is not started by the referee, so --sandbox cannot confine it.")
    if not is_on and (memory or any(part.grants.keys() - {"trust"} for part in parts.values())):
        warn("With the sandbox off no bot is confined, so grants and memory limits have no effect.")
    to_confine = [name for name, part in parts.items() if _is_confined(part, options) and name not in trusted]
    if options.cluster is None and (to_confine or options.is_strict):
        trusted |= _trusted_for_want_of_a_sandbox(parts, options, warn)

    def granted(part: Entrant) -> Entrant:
        if not (is_on and can_be_confined(part.endpoint)):
            return replace(part, grants={})
        if part.name in trusted or part.grants.get("trust"):
            return replace(part, grants={"trust": True})
        return replace(part, grants={"memory": memory or default_memory(), **part.grants})

    return {name: each.with_parts(granted) for name, each in entrants.items()}, options


def confined(
    entrants: Mapping[str, Entrant],
    settings: Settings,
    run: str | Path | None = None,
    deals_file: str | None = None,
    event_file: str | None = None,
    on_cluster: bool = False,
) -> Entrants:
    """The entrants with their confinement, or marked as trusted. `run` is the run's folder, or will hold it.

    Raises `SandboxUnavailable` if a bot must be confined on this machine, and cannot be.
    """
    parts, strict = all_parts(entrants), settings.is_strict
    is_needed = not on_cluster and any(_is_confined(part, settings) for part in parts.values())
    secrets = {"the event file": event_file, "the deals": deals_file, "the run's folder": run}
    confinement = Confinement(
        secrets=tuple((what, Path(path).absolute()) for what, path in secrets.items() if path),
        bots=tuple((f"the bot {name}", path) for name, part in parts.items() for path in _paths_of(part, strict)),
        strict=strict,
        also_hidden=() if strict else tuple(_own_output_files()),
        backend=find_backend() if is_needed else None,
    )

    def endpoint(part: Entrant) -> Endpoint:
        if not _is_confined(part, settings):
            return marked_if_trusted(part, settings)
        online = settings.online_builds or not (strict or _is_entry(part))
        return part.endpoint.confined(replace(confinement, online_builds=online), part.grants)

    return {name: each.with_endpoints(endpoint) for name, each in entrants.items()}


def confined_as_in(log: Log, entrants: Mapping[str, Entrant], on_cluster: bool = False) -> Entrants:
    """As `confined`, for a run that has begun. It keeps the sandbox that it began with."""
    run = log.run
    try:
        return confined(entrants, run.settings, log.folder, run.deals_file, run.event_file, on_cluster)
    except SandboxUnavailable as error:
        raise SandboxUnavailable(
            f"{error}\nThis run's bots are confined. --no-sandbox works only for a new run."
        ) from None


def marked_if_trusted(part: Entrant, settings: Settings) -> Endpoint:
    """Its endpoint, with the mark that the log shows for a program that runs unconfined."""
    is_trusted = can_be_confined(part.endpoint) and not _is_confined(part, settings)
    return replace(part.endpoint, trusted=True) if is_trusted else part.endpoint


def is_a_strangers(part: Entrant) -> bool:
    """Whether it is confined as an entry, or under --sandbox."""
    confinement = part.endpoint.confinement if isinstance(part.endpoint, Program) else None
    return confinement is not None and (confinement.strict or _is_entry(part))


def advice_on_failure(entrant: Entrant) -> str:
    """What to say when it has failed: nothing, unless it was confined."""
    parts = (part for part in entrant.parts if isinstance(part.endpoint, Program) and part.endpoint.confinement)
    return "\n".join(trust_advice(part.name) for part in parts)


def is_in_a_bots_folder(path: Path, entrants: Mapping[str, Entrant]) -> bool:
    folders = {each.resolve() for part in all_parts(entrants).values() for each in _paths_of(part, strict=False)}
    return not folders.isdisjoint(path.resolve().parents)


def _trusted_for_want_of_a_sandbox(parts: Entrants, options: Options, warn: Callable[[str], None]) -> set[str]:
    """On a machine with no back end, a lone bot among house robots plays unconfined, for it has nobody to cheat."""
    try:
        find_backend()
    except SandboxUnavailable as error:
        outside = [part for part in parts.values() if not (isinstance(part.endpoint, Program) and part.endpoint.house)]
        if options.is_strict or len(outside) != 1 or _is_entry(outside[0]):
            raise SandboxUnavailable(f"{error}\nOr, if you trust every bot here, add --no-sandbox.") from None
        warn(
            f"Bots cannot be confined on this machine, so {outside[0].name} runs with your permissions, "
            "marked as trusted."
        )
        return {outside[0].name}
    return set()


def can_be_confined(endpoint: Endpoint) -> bool:
    """Whether it is a program that the referee starts, other than a house robot."""
    return isinstance(endpoint, Program) and not (endpoint.house or endpoint.trusted)


def _is_confined(part: Entrant, settings: Settings) -> bool:
    return bool(settings.sandbox) and can_be_confined(part.endpoint) and not part.grants.get("trust")


def _is_entry(part: Entrant) -> bool:
    """Whether it came in a zip or through --entries."""
    return isinstance(part.endpoint, Program) and part.endpoint.entry is not None


def _paths_of(part: Entrant, strict: bool) -> list[Path]:
    if not isinstance(part.endpoint, Program):
        return []
    return shown_paths(part.endpoint, Confinement(strict=strict))


def _own_output_files() -> Iterator[Path]:
    """The files that the shell sends this command's output to. A message about a fault shows cards."""
    for descriptor in (1, 2):
        with contextlib.suppress(OSError):
            if os.path.isfile(target := os.readlink(f"/proc/self/fd/{descriptor}")):
                yield Path(target)
