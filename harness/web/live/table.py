"""The people at the table, and when it waits for them.

The referee times a person's turns but not their updates. So the table waits by putting off its answer to an update:
before a deal until the people ask for it, and before a person's turn until their page has caught up.
"""

import asyncio
import contextlib
import hmac
from collections.abc import Iterable

from harness.bots.entrant import Entrant
from harness.bots.in_process import Person as PersonEndpoint
from harness.bots.specs import checked
from harness.protocol import bot_pb2 as pb
from harness.protocol import codes
from harness.rules import Call, Seat
from harness.runs.lines import HUMAN, DealRecord, Run
from harness.sdk import Action, Turn, Update, View
from harness.web.live.changes import ChangeNotifier
from harness.web.live.french import in_both
from harness.web.live.person import Person
from harness.web.live.review import review
from harness.web.live.scenes import Json, acting, after_claim, chooses_for, final_scene, scenes_of
from harness.web.live.scores import Scores

# Seconds for a page that was away at the end of the run to come back for the result.
_RESULT_WAIT = 10.0


class LiveTable:
    """The table that people play at in a browser. It has no people until `begin`."""

    def __init__(self, is_resumed: bool = False) -> None:
        self.changes = ChangeNotifier()
        self.people: dict[Seat, Person] = {}
        self.move_time: float | None = None
        self.is_wanted = self.is_closed = False
        self.is_resumed = is_resumed
        self._event: Json = {}
        self._review: Json | None = None
        self._scores: Scores
        self._deals_ended = 0
        self._is_between_deals = True
        self._tasks: list[asyncio.Task[None]] = []

    def entrant(self, bot: object) -> Entrant | None:
        """A person, for `human` with or without a name; anything else names a bot."""
        if isinstance(bot, str) and not bot.startswith(("cmd:", "/", "./", "../")):
            bot = tuple(bot.split("=", 1)) if "=" in bot else (bot, bot)
        match bot:
            case (str(name), str(spec)) if spec == HUMAN:
                self.is_wanted = True
                return checked(Entrant(name=name, endpoint=PersonEndpoint(answer=self._answer)))
        return None

    async def _answer(self, data: bytes) -> bytes:
        request, response = pb.PlayRequest.FromString(data), pb.PlayResponse()
        if request.HasField("hello"):
            response.ready.CopyFrom(pb.Ready(name=HUMAN, max_tables=1, subscription=pb.SUBSCRIPTION_EVERY_ACTION))
        for update in request.updates.updates:
            await self.show_update(Update(update))
        for turn in map(Turn, request.turns.turns):
            action = await self._decide(turn)
            if isinstance(action.choice, Call):
                response.actions.actions.add(call=codes.CALL_CODE[action.choice], note=action.note)
            else:
                response.actions.actions.add(card=codes.CARD_CODE[action.choice], note=action.note)
        return response.SerializeToString()

    def begin(self, run: Run, earlier: Iterable[DealRecord]) -> None:
        # Only now, since every `play` makes a table and few have people.
        from harness.web.live.systems import Systems

        named = {bot.name: bot for bot in run.bots}
        seated = {seat: named[name] for seat, name in zip(Seat, run.matches[0].players, strict=True)}
        self.move_time = run.settings.move_time
        self._event = {
            "format": run.format.value,
            "count": run.count,
            "clock": self.move_time,
            "biddingOnly": run.settings.bidding_only,
            "players": {seat.value: bot.name for seat, bot in seated.items()},
            "levels": {seat.value: bot.spec for seat, bot in seated.items() if bot.house and bot.name == bot.spec},
            "systems": {seat.value: in_both(bot.system) for seat, bot in seated.items() if bot.system},
            "standIns": [seat.value for seat in run.matches[0].stand_ins],
        }
        self._systems = Systems({seat: bot.spec for seat, bot in seated.items()})
        self._scores = Scores(run.format)
        for deal in earlier:
            self._scores.add(deal)
        for seat, bot in seated.items():
            if bot.spec == HUMAN:
                person = self.people[seat] = Person(seat, bot.name, self._systems, self.changes, self.is_resumed)
                self._tasks.append(asyncio.create_task(person.show_scenes(self._may_advance)))

    def person_with(self, token: str) -> Person | None:
        given = token.encode(errors="replace")
        return next((each for each in self.people.values() if hmac.compare_digest(each.token.encode(), given)), None)

    def state(self, person: Person) -> Json:
        """The whole state that a person's page is sent."""
        people, own = self.people.values(), person.state()
        is_reviewed = self._review and self._review["name"] == (own.get("result") or {}).get("name")
        return {
            **self._event,
            **own,
            "review": self._review if is_reviewed else None,
            "seat": person.seat.value,
            "away": [each.seat.value for each in people if not each.pages],
            "awaited": [each.seat.value for each in self._awaited()] if self._is_between_deals else [],
            "closed": self.is_closed,
        }

    async def show_update(self, update: Update) -> None:
        """Queues the scenes for an update from the referee, and returns when the referee may go on."""
        person = self._person(update)
        if not update.action_number:
            await self.changes.until(lambda: not self._is_between_deals or not self._awaited())
            self._is_between_deals = False
        scenes = scenes_of(update, self._scores.score(), self._systems.of_calls_made(update))
        claimant = self._claimant()
        person.queue([after_claim(scene, claimant.seat) for scene in scenes] if claimant else scenes)
        # At the end too, or the terminal would show the hands while the page is still playing them.
        if update.score_north_south is not None or chooses_for(update, acting(update)):
            await person.catch_up()

    def deal_ended(self, deal: DealRecord, is_last: bool) -> None:
        self._deals_ended += 1
        self._is_between_deals = True
        score, result = self._scores.add(deal)
        result |= {"name": self._deals_ended, "isLast": is_last}
        if (claimant := self._claimant()) and claimant.claim:
            result["claim"] = {"seat": claimant.seat.value, "tricks": claimant.claim.tricks}
        for person in self.people.values():
            person.is_ready, person.claim = False, None
            if (before := person.latest_scene) is not None:
                person.queue([final_scene(before, deal, score, result)])
        self._tasks.append(asyncio.create_task(self._prepare_review(deal, self._deals_ended)))

    async def wait_for_result_to_be_seen(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_RESULT_WAIT):
                await self.changes.until(lambda: all(each.has_seen_the_end for each in self.people.values()))

    def close(self) -> None:
        self.is_closed = True
        self.changes.announce()
        for task in self._tasks:
            task.cancel()

    async def _prepare_review(self, deal: DealRecord, name: int) -> None:
        found = await asyncio.to_thread(review, deal)
        if name == self._deals_ended:
            self._review = found | {"name": name}
            self.changes.announce()

    async def _decide(self, turn: Turn) -> Action:
        person = self._person(turn)
        if self._claimant() not in (None, person):
            return Action(turn.legal_cards[0], note="Played out after a claim.")
        return await person.decide(turn)

    def _claimant(self) -> Person | None:
        return next((each for each in self.people.values() if each.claim), None)

    def _person(self, view: View) -> Person:
        """Under --declare, a person is sent the views of the bot opposite."""
        return self.people.get(view.seat) or self.people[view.seat.partner]

    def _awaited(self) -> list[Person]:
        """Who keeps the next deal waiting. On a clock, somebody who has left does not hold up the others."""
        awaited = [each for each in self.people.values() if not each.is_ready]
        if self.move_time is not None and self._deals_ended and len(awaited) < len(self.people):
            return [each for each in awaited if each.pages]
        return awaited

    def _may_advance(self) -> bool:
        """Whether the next scene may be shown. With no clock, the cards stay as they are while nobody is looking."""
        return self.move_time is not None or any(each.pages for each in self.people.values())
