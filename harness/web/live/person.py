"""One person's seat: the scenes that their pages have yet to show, and the decision that waits for them."""

import asyncio
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from harness.rules import Call, Card, Seat
from harness.sdk import Action, Turn
from harness.web.live.changes import ChangeNotifier
from harness.web.live.claims import Claim, SearchTooLong
from harness.web.live.scenes import Json, Scene, as_texts

if TYPE_CHECKING:
    from harness.web.live.systems import Systems

_USUAL_PACE = 0.8
_SLOWEST_PACE = 2.0


@dataclass(slots=True)
class _Decision:
    """A turn that is waiting for the person's choice."""

    turn: Turn
    answer: asyncio.Future[Call | Card]
    meanings: Json
    began: float = field(default_factory=time.monotonic)
    hint: Json | None = None
    # Of a claim that has not been accepted: "judging", "refused" or "early".
    verdict: str | None = None

    @property
    def name(self) -> str:
        """The turn's id. A page sends it back, so that a second click or a slow network cannot answer a later turn."""
        return f"{self.turn.deal_id}.{self.turn.action_number}"

    @property
    def legal(self) -> tuple[Call | Card, ...]:
        return self.turn.legal_calls or self.turn.legal_cards

    @property
    def may_claim(self) -> bool:
        return bool(self.turn.played) and self.verdict is None

    def to_json(self) -> Json:
        asked = {"hint": self.hint, "mayClaim": self.may_claim, "verdict": self.verdict}
        return {"name": self.name, "legal": as_texts(self.legal), "meanings": self.meanings} | asked


class Person:
    """A human player. `pages` counts the browser pages that have their link open."""

    def __init__(self, seat: Seat, name: str, systems: "Systems", changes: ChangeNotifier, is_resumed: bool) -> None:
        self.seat, self.name = seat, name
        self.token = secrets.token_urlsafe(16)
        self.pages = 0
        # Whether they have sat down, or have asked for the deal after the one that they are looking at.
        self.is_ready = False
        self.has_seen_the_end = False
        self.scene: Scene | None = None
        # Their claim on this deal, once it is accepted.
        self.claim: Claim | None = None
        self._systems, self._changes = systems, changes
        # Whether to say that the run was resumed, which lasts until they next choose.
        self._is_resumed = is_resumed
        self._to_show: deque[Scene] = deque()
        self._shown_at = 0.0
        self._pace = _USUAL_PACE
        self._decision: _Decision | None = None
        # What the referee last chose for them when their time ran out, until they next choose.
        self._late: str | None = None
        self._judging: set[asyncio.Task[None]] = set()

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
            state["turn"] = decision.to_json()
        return state | {"late": self._late, "resumed": self._is_resumed}

    def queue(self, scenes: Iterable[Scene]) -> None:
        self._decision = None
        self._to_show.extend(scenes)
        self._changes.announce()

    async def show_scenes(self, may_advance: Callable[[], bool]) -> None:
        """Shows the queued scenes at the person's pace, for as long as the table is open."""
        while True:
            await self._changes.until(lambda: self._to_show and may_advance())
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
        if self.claim and (card := await asyncio.to_thread(self.claim.card, turn)):
            return Action(card)
        # A claim can be lost only to a card that the referee played for a late claimant.
        self.claim = None
        answer = asyncio.get_running_loop().create_future()
        decision = self._decision = _Decision(turn, answer, self._systems.of_legal_calls(turn))
        self._changes.announce()
        try:
            choice = await answer
        finally:
            self._is_resumed = False
            self._changes.announce()
        notes = ["Asked for a hint."] * bool(decision.hint) + ["Claimed the rest."] * bool(self.claim)
        return Action(choice, note=" ".join(notes))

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

    async def handle(self, message: object) -> None:
        """Does what a page asks, unless that is out of date or makes no sense."""
        decision = self._decision
        match message:
            case {"choose": choice, "turn": name} if decision and name == decision.name and not decision.answer.done():
                if chosen := [each for each in decision.legal if str(each) == choice]:
                    decision.answer.set_result(chosen[0])
                    self._late = None
            case {"hint": name} if decision and name == decision.name and decision.hint is None:
                decision.hint = await asyncio.to_thread(self._systems.hint, decision.turn)
            case {"claim": name} if decision and name == decision.name and decision.may_claim:
                # Not awaited: if the clock runs out meanwhile, the next card must be heard at once.
                decision.verdict = "judging"
                self._judging.add(task := asyncio.create_task(self._judge(decision)))
                task.add_done_callback(self._judging.discard)
            case {"next": name} if self.scene and self.scene.result and name == self.scene.result["name"]:
                self.is_ready |= not self._to_show
            case {"pace": int(pace) | float(pace)} if 0 <= pace <= _SLOWEST_PACE:
                self._pace = pace
        self._changes.announce()

    async def _judge(self, decision: _Decision) -> None:
        claim = Claim(decision.turn)
        try:
            card = await asyncio.to_thread(claim.card, decision.turn)
        except SearchTooLong:
            decision.verdict = "early"
        else:
            if card and not decision.answer.done():
                self.claim, self._late = claim, None
                decision.answer.set_result(card)
            else:
                decision.verdict = "refused"
        self._changes.announce()
