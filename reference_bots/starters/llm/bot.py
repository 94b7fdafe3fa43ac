"""Asks a language model for each call and card."""

import asyncio
import json
import os
import time
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from chat import Chat

from harness.sdk import Action, Bot, Turn, serve

MANIFEST = tomllib.loads(Path(__file__).with_name("bot.toml").read_text(encoding="utf-8-sig"))
INSTRUCTIONS = f"""\
You are an expert contract-bridge player. You and your partner bid {MANIFEST.get("system", "naturally")}.
A card is a suit and a rank: SA is the ace of spades, and HT the ten of hearts. X is double, and XX redouble.
Think briefly. Then end with a line that has 'Answer:' and one of the choices that you are given."""
OPTIONS = ("url", "model", "key-variable", "requests", "tries", "parameters")
# Seconds for one turn where there is no clock. It is less than the hang-time in bot.toml.
PATIENCE = 540
# The log keeps only the start of a long note, and the end of the reasoning says most.
LONGEST_NOTE = 2000


class LanguageModel(Bot):
    def start(self) -> None:
        options = self.seating.options
        if unknown := sorted(set(options) - set(OPTIONS)):
            raise SystemExit(f"There is no option '{unknown[0]}', only {', '.join(OPTIONS)}. A key goes in a variable.")
        if missing := [name for name in ("url", "model") if not options.get(name)]:
            raise SystemExit(f"Set {' and '.join(missing)} under [options] in bot.toml, or with --option.")
        self.tries = max(1, int(options.get("tries", 3)))
        self.parallel_turns = max(1, int(options.get("requests", 4)))
        self.chat = Chat(
            url=options["url"],
            key=os.environ.get(options.get("key-variable", "LLM_API_KEY"), ""),
            fields={**json.loads(options.get("parameters", "{}")), "model": options["model"]},
            most_requests=self.parallel_turns,
        )
        self.threads = ThreadPoolExecutor(self.parallel_turns)
        # What has been spent and not yet reported. An error carries no usage, so a later action reports that.
        self.unreported: Counter[str] = Counter()

    async def call(self, turn: Turn) -> Action:
        choices = turn.legal_calls or turn.legal_cards
        if len(choices) == 1:
            return self.action(choices[0], "")
        clocks = [0.9 * seconds for seconds in (self.seating.move_time, turn.time_left) if seconds is not None]
        deadline = time.monotonic() + min([PATIENCE, *clocks])
        messages = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": str(turn)}]
        for _ in range(self.tries):
            reply = await asyncio.wrap_future(self.threads.submit(self.chat.ask, messages, deadline))
            self.unreported.update(reply.usage)
            thoughts = f"{reply.reasoning}\n{reply.text}".strip()
            try:
                return self.action(turn.read(reply.text), thoughts)
            except ValueError as error:
                complaint = f"{error}\nEnd with 'Answer:' and one legal choice."
                messages += [
                    {"role": "assistant", "content": reply.text or "?"},
                    {"role": "user", "content": complaint},
                ]
        self.unreported["unanswered"] += 1
        fallback = min(turn.legal_cards, key=lambda card: card.rank) if turn.legal_cards else choices[0]
        return self.action(fallback, f"{thoughts}\n\nNo answer was legal, so the bot chose {fallback} itself.")

    play = call

    def action(self, choice, note: str) -> Action:
        usage, self.unreported = self.unreported, Counter()
        return Action(choice, note=self.chat.hidden(note)[-LONGEST_NOTE:], usage=usage)


if __name__ == "__main__":
    serve(LanguageModel)
