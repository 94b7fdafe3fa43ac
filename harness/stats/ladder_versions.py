"""Tells apart the versions of a bot that played under one name, in different runs."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.runs.lines import BotRecord
from harness.runs.state import State

_SHORT_HASH = 7


@dataclass(slots=True, eq=False)
class Version:
    """One version of a bot, and the first run in which it played."""

    name: str
    # A hash of its code and options, and those of the bots that play for it.
    fingerprint: str
    # The hashes of the files that it has been seen to load in play, which the fingerprint does not cover.
    loaded: dict[str, str]
    revision: str | None
    first_run: Path


class Versions:
    """The versions that have been seen of each name, in order of first appearance."""

    def __init__(self) -> None:
        self.by_name: dict[str, list[Version]] = {}

    def of(self, bot: BotRecord, state: State, run: Path) -> Version:
        """The version of a bot of this run, which is added if it is new."""
        # What the state knows of loaded files is of a name's present bot, and not of one that a ruling replaced.
        parts = bot.parts if state.bots.get(bot.name) == bot else []
        loaded = {path: digest for part in parts for path, digest in state.loaded.get(part.name, {}).items()}
        fingerprint, known = _fingerprint(bot, state), self.by_name.setdefault(_base_name(bot), [])
        for version in known:
            # One run may need a file that another never opens, so only a file with other contents is a difference.
            agrees = all(version.loaded.get(path, digest) == digest for path, digest in loaded.items())
            if version.fingerprint == fingerprint and agrees:
                version.loaded |= loaded
                version.revision = version.revision or _revision(bot)
                return version
        known.append(Version(bot.name, fingerprint, loaded, _revision(bot), run))
        return known[-1]

    def labels(self) -> dict[Version, str]:
        """What to call each: its name, and where that has several versions, its revision or a short fingerprint."""
        return {
            version: f"{name}@{_suffix(version, versions)}" if len(versions) > 1 or version.name != name else name
            for name, versions in self.by_name.items()
            for version in versions
        }


def _base_name(bot: BotRecord) -> str:
    """A bot entered as SPEC@REV is named NAME@REV by default, and is a version of NAME."""
    for revision in (bot.revision, bot.commit[:_SHORT_HASH]) if bot.revision and bot.commit else ():
        if bot.name.endswith(f"@{revision}"):
            return bot.name.removesuffix(f"@{revision}")
    return bot.name


def _revision(bot: BotRecord) -> str | None:
    """A tag or a branch. One such as HEAD~1 means nothing after the next commit, and gives way to its hash."""
    if bot.revision and bot.commit and (re.search("HEAD|[@~^:]", bot.revision) or bot.commit.startswith(bot.revision)):
        return bot.commit[:_SHORT_HASH]
    return bot.revision or None


def _suffix(version: Version, versions: Sequence[Version]) -> str:
    others = [other for other in versions if other is not version]
    if version.revision and all(other.revision != version.revision for other in others):
        return version.revision
    if all(other.fingerprint != version.fingerprint for other in others):
        return version.fingerprint[:_SHORT_HASH]
    return _hash([version.fingerprint, version.loaded])[:_SHORT_HASH]


def _fingerprint(bot: BotRecord, state: State) -> str:
    """The logged fingerprint where that says everything, so that a label can be found in a report."""
    facts = [_code(bot), *(change.fingerprint for change in state.changes if change.name == bot.name)]
    roles = {role: _fingerprint(part, state) for role, part in bot.roles.items()}
    if facts == [bot.fingerprint] and bot.fingerprint and not bot.options and not roles:
        return bot.fingerprint
    return _hash([facts, dict(bot.options), roles])


def _code(bot: BotRecord) -> str:
    # Every house robot but `master` makes the same choices in every release. A bot at an address has no files.
    is_yardstick = bot.house and bot.spec not in ("master", "")
    return bot.spec if is_yardstick else bot.fingerprint or bot.spec


def _hash(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()
