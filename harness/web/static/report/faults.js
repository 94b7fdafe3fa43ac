// @ts-check
/* Faults, and thinking times. */

import { unitAddress } from "./address.js";
import { badge, botName, card, clipped, grid, paged } from "./parts.js";
import { bots, data, matches, run, unitName } from "./run.js";
import { duration, number, printable, sum } from "./text.js";
import { el, WORDS } from "./widget.js";

const KINDS = ["illegal", "malformed", "error", "timeout", "crash"];

/** @param {Bot} bot */
const faultCount = (bot) => sum(bot.faults.map(([, count]) => count));

/** A detail of several lines, such as a traceback, keeps them. @param {Fault} fault */
export function faultText({ kind, detail, attempted }, { inBrief = false } = {}) {
  const lines = printable(detail).trimEnd().split("\n");
  const frame = lines.findLastIndex((line) => line.startsWith('  File "'));
  const sent = attempted && kind !== "illegal" && el("span.quiet", ` (it sent ${printable(attempted)})`);
  return [
    badge(printable(kind), "fault"),
    " ",
    // The exception follows the last frame, and may have several lines. Of any other text, the end says most.
    (frame >= 0 && lines.slice(frame).find((line) => /^\S/.test(line))) || lines.at(-1),
    sent,
    lines.length > 1 && !inBrief && el("pre.traceback", { tabindex: 0 }, lines.join("\n")),
  ];
}

/** @param {PlacedFault} fault */
function faultItem(fault) {
  const step = typeof fault.action === "number" && fault.action + 1;
  const where = [
    matches.length > 1 && `Match ${fault.match}`,
    unitName(fault),
    (fault.index > 1 || run.format === "rubber") && `deal ${fault.index}`,
    !run.oneTable && `${fault.room} room`,
    WORDS.seats[fault.seat],
  ];
  const link = el(
    "a",
    { href: unitAddress(fault, { room: fault.room, deal: fault.index, step }) },
    where.filter(Boolean).join(", "),
  );
  return el("li", el(".where", el("b", clipped(bots[fault.bot].name)), link), el(".what-fault", faultText(fault)));
}

export function conductCard() {
  /** @param {Bot} bot */
  const kinds = (bot) =>
    bot.faults
      .toSorted(([one], [other]) => KINDS.indexOf(one) - KINDS.indexOf(other))
      .map(([kind, count]) => [badge(`${number(count)} ${printable(kind)}`, "fault"), " "]);
  /** @type {(value: (thinking: Bot["thinking"]) => number) => (bot: Bot) => string} */
  const time = (value) => (bot) => (bot.thinking.actions ? duration(value(bot.thinking)) : "–");
  // An entrant's copy has no faults or times but its own.
  const known = run.reader === null ? bots : [bots[run.reader]];
  const total = sum(bots.map(faultCount));
  const list = el("ol.faults");
  const more = paged(list, data.faults, faultItem, 6);
  const isAll = data.faults.length === total;
  const some = `Each bot's first faults, in the order of play: ${number(data.faults.length)} of ${number(total)}`;
  return card(
    "Faults and thinking times",
    grid(known, [
      { head: "Bot", cell: (bot) => botName(bots.indexOf(bot)), classes: ".name" },
      { head: "Faults", cell: (bot) => (bot.faults.length ? kinds(bot) : el("span.quiet", "none")) },
      { head: "Actions", cell: (bot) => number(bot.thinking.actions), classes: ".number.wide" },
      { head: "Mean", cell: time(({ total, actions }) => total / actions), classes: ".number" },
      { head: "Longest", cell: time(({ worst }) => worst), classes: ".number" },
      { head: "In all", cell: time(({ total }) => total), classes: ".number.wide" },
    ]),
    total > 0 && [el("h3", isAll ? "Every fault, in the order of play" : some), list, more],
  );
}
