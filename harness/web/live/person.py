"""One person's seat: the scenes that their pages have yet to show, and the decision that waits for them."""

import asyncio
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from harness.rules import Call, Card, Seat
from harness.sdk import Action, Turn
from harness.web.live.changes import Changes
from harness.web.live.hints import hint
from harness.web.live.scenes import Json, Scene, spelt

_USUAL_PACE = 0.8
_SLOWEST_PACE = 2.0


@dataclass(slots=True)
class _Decision:
    turn: Turn
    answer: asyncio.Future[Call | Card]
    began: float = field(default_factory=time.monotonic)
    hint: Json | None = None

    @property
    def name(self) -> str:
        """A page quotes it, so that a second click or a slow network cannot answer a later turn."""
        return f"{self.turn.deal_id}.{self.turn.action_number}"

    @property
    def legal(self) -> tuple[Call | Card, ...]:
        return self.turn.legal_calls or self.turn.legal_cards


class Person:
    def __init__(self, seat: Seat, name: str, partner: str, changes: Changes) -> None:
        self.seat, self.name = seat, name
        self.token = secrets.token_urlsafe(16)
        self.pages = 0
        # Whether they have sat down, or have asked for the deal after the one that they are looking at.
        self.is_ready = False
        self.has_seen_the_end = False
        self.scene: Scene | None = None
        self._partner, self._changes = partner, changes
        self._to_show: deque[Scene] = deque()
        self._shown_at = 0.0
        self._pace = _USUAL_PACE
        self._decision: _Decision | None = None
        self._late: str | None = None

    @property
    def latest_scene(self) -> Scene | None:
        return self._to_show[-1] if self._to_show else self.scene

    @property
    def seconds_thinking(self) -> float:
        return time.monotonic() - self._decision.began if self._decision else 0.0

    def state(self) -> Json:
        if self.scene is None:
            return {}
        state = {"position": self.scene.position, "score": self.scene.score, "result": self.scene.result}
        if (decision := self._decision) and not decision.answer.done():
            state["turn"] = {"name": decision.name, "legal": spelt(decision.legal), "hint": decision.hint}
        return state | {"late": self._late}

    def queue(self, scenes: Iterable[Scene]) -> None:
        self._decision = None
        self._to_show.extend(scenes)
        self._changes.announce()

    async def show_scenes(self, goes_on: Callable[[], bool]) -> None:
        """Runs for as long as the table is open."""
        while True:
            await self._changes.until(lambda: self._to_show and goes_on())
            if (wait := self._shown_at + self._to_show[0].beats * self._pace - time.monotonic()) > 0:
                await self._changes.next(wait)
                continue
            self.scene, self._shown_at = self._to_show.popleft(), time.monotonic()
            self._late = self.scene.late or (self._late if self.scene.position["auction"] else None)
            self._changes.announce()

    async def catch_up(self) -> None:
        await self._changes.until(lambda: not self._to_show)
        # Long enough for the latest card to slide into its place.
        await asyncio.sleep(self._pace / 4)

    async def decide(self, turn: Turn) -> Action:
        decision = self._decision = _Decision(turn, asyncio.get_running_loop().create_future())
        self._changes.announce()
        try:
            return Action(await decision.answer, note="Asked for a hint." if decision.hint else "")
        finally:
            self._changes.announce()

    def arrive(self) -> None:
        if not self.pages:
            self._shown_at = time.monotonic()
        self.pages += 1
        self.is_ready |= self.scene is None
        self._changes.announce()

    def leave(self) -> None:
        self.pages -= 1
        self.is_ready &= self.scene is not None or self.pages > 0
        self._changes.announce()

    async def hear(self, message: object) -> None:
        """Does what a page asks, unless that is out of date or makes no sense."""
        decision = self._decision
        match message:
            case {"choose": choice, "turn": name} if decision and name == decision.name and not decision.answer.done():
                if chosen := [each for each in decision.legal if str(each) == choice]:
                    decision.answer.set_result(chosen[0])
                    self._late = None
            case {"hint": name} if decision and name == decision.name and decision.hint is None:
                decision.hint = await asyncio.to_thread(hint, decision.turn, self._partner)
            case {"next": name} if self.scene and self.scene.result and name == self.scene.result["name"]:
                self.is_ready |= not self._to_show
            case {"pace": int(pace) | float(pace)} if 0 <= pace <= _SLOWEST_PACE:
                self._pace = pace
        self._changes.announce()
