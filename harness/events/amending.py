"""`amend`: appends a ruling to a run's log, which `resume` then acts on."""

import contextlib
import os
import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import UNSET

from harness.bots.confinement.grants import default_memory
from harness.bots.entrant import Entrant
from harness.bots.house import SYSTEMS
from harness.bots.launcher import Launcher
from harness.bots.reaper import remove_folder
from harness.bots.specs import logged_entrant
from harness.common.errors import InputError, UserError
from harness.common.tasks import run_interruptibly
from harness.common.text import one_line
from harness.events.confining import can_be_confined, confined_as_in, marked_if_trusted
from harness.events.entries import entry
from harness.events.intake import copy_submission, is_zip, stem
from harness.events.running import entrant_from_log, refuse_copies
from harness.runs.files import ENTRIES
from harness.runs.lines import BotRecord, Ruling, now
from harness.runs.log import Log, LogWriter
from harness.runs.provenance import sign
from harness.runs.recorder import Recorder
from harness.runs.ruling_text import ruling_in_words
from harness.runs.rulings import effects
from harness.runs.state import State

_LONGEST_REASON = 2000


def amend(
    log: Log, kind: str, given: object, reason: object, say: Callable[[str], None], trust: str | None = None
) -> State:
    """Makes one ruling of that kind. `given` is its argument, as the command line or the API has it."""
    if not isinstance(reason, str) or not reason.strip() or len(reason) > _LONGEST_REASON:
        raise InputError(f"--reason must say why, in 1 to {_LONGEST_REASON:,} characters. It is published.")
    refuse_copies(log)
    name, value = _name_and_value(kind, given)
    if trust is not None and kind not in ("enter", "replace"):
        raise InputError("--trust goes with --enter or --replace.")
    amount = _amount(value) if kind == "penalty" else None
    with contextlib.closing(LogWriter.reopen(log.path)) as writer, contextlib.ExitStack() as undo:
        state = State(log)
        for _ in state.read():
            pass
        recorder, bot = Recorder(state, writer), None
        recorder.settle(state.counting)
        if kind in ("enter", "replace"):
            if name is not None:
                effects(state, kind, name, amount, state.stage)  # Before anything is copied.
            bot = _with_trust(state, _entrant(state, name, value, undo), trust)
            name = bot.name
        voids, forfeits, matches = effects(state, kind, str(name), amount, state.stage)
        if bot is not None:
            _build(state, bot)
        record, same_deals = bot.record() if bot else None, bool(matches) and state.run.shares_deals
        ruling = Ruling(
            kind=kind,
            name=str(name),
            reason=str(reason),
            time=now(),
            amount=amount,
            bot=record,
            # The run's own seed may be public by now.
            seed=secrets.token_hex(16) if matches and not same_deals else None,
            same_deals=same_deals,
            voids=voids,
            matches=matches,
            forfeits=forfeits,
            stage=state.stage,
        )
        recorder.add(ruling)
        undo.pop_all()
        recorder.settle(state.counting)
    sign(log, [record] if record else [])
    say(one_line(ruling_in_words(state, ruling)))
    if ruling.hash:
        say(f"Its matches have a seed of their own. Seed hash: {ruling.hash}")
    return state


def _name_and_value(kind: str, given: object) -> tuple[str | None, object]:
    """The entrant's name, if the argument has one, and the bot or the amount."""
    if isinstance(given, dict) and len(given) == 1:
        [given] = given.items()
    if kind == "withdraw":
        if not isinstance(given, str):
            raise InputError(f"--withdraw {given!s:.80}: give the name of one entrant.")
        return str(given), None
    if isinstance(given, tuple | list) and len(given) == 2 and isinstance(given[0], str):
        return str(given[0]), given[1]
    if isinstance(given, str) and "=" in given:
        if kind == "penalty":
            return given.rpartition("=")[::2]
        if kind == "replace" or not (
            os.path.exists(given) or given.startswith(("cmd:", "grpc:", "grpcs:", "/", "./", "../"))
        ):
            return given.partition("=")[::2]
    if kind != "enter":
        raise InputError(f"--{kind} {given!s:.80}: write NAME={'AMOUNT' if kind == 'penalty' else 'SPEC'}")
    return None, given


def _amount(value: object) -> float:
    try:
        return float(str(value))
    except ValueError:
        raise InputError(f"--penalty: {value!r:.80} is not an amount. Write NAME=AMOUNT, as in mybot=2.5") from None


def _entrant(state: State, name: str | None, bot: object, undo: contextlib.ExitStack) -> Entrant:
    """The bot that a ruling brings. It is copied into the run if it is a zip, or if the run keeps its entries."""
    home = state.log.absolute.parent / ENTRIES
    path = Path(os.path.expanduser(bot)) if isinstance(bot, str | os.PathLike) else None
    is_sent = path is not None and (path.is_dir() or (path.suffix == ".py" and path.is_file())) and bot not in SYSTEMS
    if path is not None and (is_zip(str(path)) or (is_sent and home.is_dir())):
        before = {*home.glob("*")}

        @undo.callback
        def remove_copy() -> None:
            for new in {*home.glob("*")} - before:
                remove_folder(str(new))

        entrant = copy_submission(path, stem(path) if name is None else name, lambda: home)
    else:
        entrant = entry(bot if name is None else (name, bot)).read()
    is_confined = state.run.settings.sandbox and can_be_confined(entrant.endpoint)
    # What the organiser set for the entrant, or for everybody, still holds.
    if (old := state.bots.get(entrant.name)) is None:
        caps = [each.grants["memory"] for each in state.bots.values() if "memory" in each.grants]
        return replace(entrant, grants={"memory": min(caps, default=default_memory())} if is_confined else {})
    parts = {role: entrant_from_log(part, state.log.folder, {}, False) for role, part in old.roles.items()}
    entrant = replace(entrant, grants=_grants_kept(old, entrant) if is_confined else {})
    if entrant.endpoint.spec == old.spec or entrant.endpoint.spec not in SYSTEMS:
        entrant = entrant.given(_organisers_options(state, old))
    return entrant.composed(**parts)


def _with_trust(state: State, bot: Entrant, trust: str | None) -> Entrant:
    """Applies --trust, and marks each part that will not be confined."""
    if trust not in (None, bot.name):
        raise InputError(f"--trust {trust}: the bot in this ruling is named {bot.name}.")
    if trust is not None:
        bot = replace(bot, grants={"trust": True})
    return bot.with_endpoints(lambda part: marked_if_trusted(part, state.run.settings))


def _grants_kept(old: BotRecord, new: Entrant) -> dict[str, object]:
    """Trust was in the old bot, and passes only to one that is mended in place."""
    if new.endpoint.spec == old.spec:
        return dict(old.grants)
    return {"memory": default_memory(), **{key: value for key, value in old.grants.items() if key != "trust"}}


def _organisers_options(state: State, old: BotRecord) -> dict[str, str]:
    """The options that the organiser set for the old bot."""
    if old.given_options is not UNSET:
        return {key: value for key, value in old.options.items() if key in old.given_options}
    # A stored log does not say, so all count that the old bot.toml does not give now.
    with contextlib.suppress(InputError):
        return dict(old.options.items() - logged_entrant(old, state.log.folder).options.items())
    return dict(old.options)


def _build(state: State, bot: Entrant) -> None:
    """Builds the bot before the ruling is logged, because a build may change the files that its fingerprint covers."""
    run = state.run
    bot.refuse_unfit(run.settings)
    if bot.endpoint.has_build:
        field = {name: entrant_from_log(each, state.log.folder, {}, True) for name, each in state.bots.items()}
        field[bot.name] = bot
        bot = confined_as_in(state.log, field)[bot.name]

    async def build(entrant: Entrant) -> None:
        async with Launcher() as launcher:
            await entrant.endpoint.prepare(launcher, entrant.name)

    try:
        if bot.endpoint.has_build:
            run_interruptibly(partial(build, bot))
    except UserError as error:
        raise InputError(f"{error}\nNo ruling was made.") from None
