// The gRPC plumbing. The protocol is proto/bot.proto.

import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import loader from "@grpc/proto-loader";
import { Bot } from "./bot.js";

const protocol = loader.loadSync(fileURLToPath(new URL("proto/bot.proto", import.meta.url)), {
  enums: String,
  defaults: true, // or else an empty list, and a zero, would be undefined
});

// The loader would drop a misspelt name without a word.
const names = (type) => new Set(protocol[`bridge.bot.v1.${type}`].type.value.map(({ name }) => name));
const CALLS = names("Call");
const CARDS = names("Card");

function known(name, valid, example) {
  if (valid.has(name)) return name;
  throw new TypeError(`the bot answered ${JSON.stringify(name)}, where it needs a name such as "${example}"`);
}

/** Answers one turn. */
async function act(bot, turn) {
  try {
    if (turn.legalCalls.length > 0) {
      const call = known(await bot.call(turn), CALLS, "CALL_1NT");
      return { ...bot.explain(turn, call), call };
    }
    return { card: known(await bot.play(turn), CARDS, "CARD_SA") };
  } catch (error) {
    // An exception costs one fault, and the other deals go on.
    console.error(error);
    return { error: String(error?.stack ?? error) };
  }
}

/** Serves one seat: every request gets exactly one response. */
async function play(stream) {
  let bot;
  try {
    for await (const request of stream.iterator({ destroyOnReturn: false })) {
      if (request.hello) {
        bot = new Bot(request.hello);
        stream.write({ ready: { name: "mybot", version: "0.1.0", maxTables: 4096 } });
      } else if (request.turns) {
        const actions = [];
        for (const turn of request.turns.turns) actions.push(await act(bot, turn));
        stream.write({ actions: { actions } });
      } else {
        stream.write({}); // updates, and kinds that are added later
      }
    }
    stream.end();
  } catch (error) {
    if (stream.cancelled) return;
    console.error(error);
    stream.emit("error", error);
  }
}

const address = process.env.BRIDGE_BOT_ADDRESS;
if (!address) {
  console.error("To run the bot by hand, give it an address, such as BRIDGE_BOT_ADDRESS=127.0.0.1:50051");
  process.exit(1);
}
if ("BRIDGE_BOT_WATCH_STDIN" in process.env) {
  process.stdin.on("end", () => process.exit(0)).resume(); // ends when the referee goes
}
const server = new grpc.Server();
server.addService(protocol["bridge.bot.v1.BotService"], { play });
server.bindAsync(address, grpc.ServerCredentials.createInsecure(), (error) => {
  if (error) throw error;
});
