"""A bot that speaks gRPC without the SDK. It bids 1C or 1D when it can, plays its highest card, and obeys options:

record=DIR        write each request, in hex, to a file named for the process
misdeed=NAME      do that on a turn of `board` (default: any) at `action` (default: any), if it sits in `seat`
once=FILE         ... but only if the file does not exist yet
chance=P          instead, do any of the quick misdeeds on that share of turns
on=updates        do the misdeed on updates rather than on turns
think=SECONDS     sleep for each request
explain=TEXT      explain each call, with the seat's number in front
broken=FILE       do not answer Hello while the file exists; a `break` misdeed makes it
tables, parallel, subscription: as in Ready
"""

import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

from harness.protocol import bot_pb2 as pb

QUICK_MISDEEDS = (
    *["illegal", "wrong-kind", "unknown", "empty", "error", "long-texts"] * 8,
    *("few", "many", "garbage", "huge", "twice", "crash", "end-stream", "hang", "orphan"),
)


def honest(turn, options):
    if turn.legal_cards:
        return pb.Action(card=turn.legal_cards[-1], note=options.get("note", ""))
    call = next((call for call in turn.legal_calls if call in (pb.CALL_1C, pb.CALL_1D)), pb.CALL_PASS)
    text = f"{turn.view.seat} {options['explain']}" if "explain" in options else ""
    return pb.Action(call=call, explanation=text, note=options.get("note", ""))


def misdeed_for(view, options):
    if "chance" in options:
        return random.choice(QUICK_MISDEEDS) if random.random() < float(options["chance"]) else None
    facts = {"board": view.board, "action": len(view.auction) + len(view.played), "seat": "?NESW"[view.seat]}
    if "misdeed" not in options or any(options.get(key, str(fact)) != str(fact) for key, fact in facts.items()):
        return None
    if "once" in options:
        if Path(options["once"]).exists():
            return None
        Path(options["once"]).touch()
    return options["misdeed"]


def spoil(action, turn, misdeed):
    match misdeed:
        case "illegal" if turn.legal_cards:
            action.card = next(card for card in range(1, 53) if card not in turn.legal_cards)
        case "illegal":
            action.call = next(call for call in (pb.CALL_DOUBLE, pb.CALL_REDOUBLE) if call not in turn.legal_calls)
        case "wrong-kind":
            action.MergeFrom(pb.Action(call=pb.CALL_PASS) if turn.legal_cards else pb.Action(card=pb.CARD_SA))
        case "unknown":
            action.MergeFrom(pb.Action(card=99) if turn.legal_cards else pb.Action(call=-7))
        case "empty":
            action.Clear()
        case "error":
            action.error = "secret \x1b[31m[bold]trouble"
        case "long-texts":
            action.explanation = action.note = "é" * 5000


def responses(actions, misdeeds, options):
    """What to send for a request: usually one response."""
    if "orphan" in misdeeds:
        # One child keeps the socket open, and one leaves the process group.
        subprocess.Popen(["sleep", "600"], pass_fds=[fd for fd in range(3, 30) if os.path.exists(f"/dev/fd/{fd}")])
        subprocess.Popen(["sleep", "600"], start_new_session=True)
    if "break" in misdeeds:
        Path(options["broken"]).touch()
    if {"crash", "orphan", "break"} & misdeeds:
        print("last words", flush=True)
        os._exit(3)
    if "flood" in misdeeds:
        sys.stdout.write("spam\n" * 4_000_000 + "the end\n")
        sys.stdout.flush()
    time.sleep(600 if "hang" in misdeeds else float(options.get("late" if "late" in misdeeds else "think", 0)))
    if "few" in misdeeds:
        actions = actions[:-1]
    elif "many" in misdeeds:
        actions = [*actions, pb.Action(call=pb.CALL_PASS)]
    elif {"huge", "vast"} & misdeeds:
        actions[0].note = "x" * (15_000_000 if "huge" in misdeeds else 20_000_000)
    data = pb.PlayResponse(actions=pb.Actions(actions=actions)).SerializeToString()
    return [b"\xff\xff\xff"] if "garbage" in misdeeds else [data] * (2 if "twice" in misdeeds else 1)


def play(requests, context):
    options = {}
    for data in requests:
        request = pb.PlayRequest.FromString(data)
        options = dict(request.hello.options) or options
        if "record" in options:
            with open(Path(options["record"], str(os.getpid())), "a") as file:
                print(data.hex(), file=file)
        if request.HasField("hello"):
            if Path(options.get("broken", "/nowhere")).exists():
                os._exit(4)
            time.sleep(float(options.get("start", 0)))
            yield pb.PlayResponse(
                ready=pb.Ready(
                    max_tables=int(options.get("tables", 1024)),
                    parallel_turns=int(options.get("parallel", 0)),
                    subscription=int(options.get("subscription", 0)),
                )
            ).SerializeToString()
            continue
        actions, misdeeds = [], set()
        for turn in request.turns.turns:
            actions.append(honest(turn, options))
            if "on" not in options and (misdeed := misdeed_for(turn.view, options)):
                spoil(actions[-1], turn, misdeed)
                misdeeds.add(misdeed)
        if "on" in options:
            misdeeds = {misdeed_for(update.view, options) for update in request.updates.updates}
        if "end-stream" in misdeeds:
            return
        yield from responses(actions, misdeeds, options)


if __name__ == "__main__":
    stubborn = "stubborn" in sys.argv
    if stubborn:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        subprocess.Popen(["sleep", "600"], start_new_session=True)
    server = grpc.server(ThreadPoolExecutor(32))
    handlers = {"Play": grpc.stream_stream_rpc_method_handler(play)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("bridge.bot.v1.BotService", handlers)])
    server.add_insecure_port(os.environ["BRIDGE_BOT_ADDRESS"])
    server.start()
    time.sleep(600) if stubborn else sys.stdin.read()
    os._exit(0)
