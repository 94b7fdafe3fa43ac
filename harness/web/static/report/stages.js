// @ts-check
/* A knockout's bracket, and the organiser's rulings. */

import { matchAddress } from "./address.js";
import { progressInWords } from "./matches.js";
import { badge, card, clipped, note } from "./parts.js";
import { bots, data, MARGIN, marginFor, matches, matchName, run, unitsPlayed } from "./run.js";
import { dateAndTime, plural, signed } from "./text.js";
import { el } from "./widget.js";

/** @param {Tie} tie @param {string} empty What to call a place that nobody has. */
function tieBox({ places, match: matchNumber, winner }, empty) {
  const match = matchNumber ? matches[matchNumber - 1] : undefined;
  /** @param {number | null} bot */
  function place(bot) {
    if (bot === null) return el(".place", el("span.seed"), el("span.quiet", empty));
    const margin = match ? marginFor(match, bot) : 0;
    const lead = match?.result ? bot === winner && (margin ? signed(margin) : "tie") : margin > 0 && signed(margin);
    const unplayed = bot === winner ? "walkover" : bots[bot].withdrawn && "withdrawn";
    const mark = match?.result?.forfeits.includes(bot) ? "forfeit" : match ? lead : unplayed;
    const seed = data.standings.findIndex((row) => row.bot === bot) + 1;
    const fate = winner === null ? "" : bot === winner ? ".through" : ".out";
    return el(`.place${fate}`, el("span.seed", seed || "–"), clipped(bots[bot].name), el("span.mark", mark));
  }
  const extra = match ? unitsPlayed(match) - run.count : 0;
  const progress =
    match && !match.result ? progressInWords(match) : extra > 0 && `after ${plural(extra, `extra ${run.unitNoun}`)}`;
  return el(
    ".slot",
    el("a.tie", { href: match && matchAddress(match) }, places.map(place), progress && el("small", progress)),
  );
}

export function bracketCard() {
  const rounds = data.bracket.map(({ name, ties }) => ({ name, boxes: ties.map((tie) => tieBox(tie, "nobody")) }));
  let through = data.bracket[data.bracket.length - 1].ties.map((tie) => tie.winner);
  for (; through.length > 1; through = Array(through.length / 2).fill(null)) {
    const pairs = through.flatMap((_, place) => (place % 2 ? [] : [through.slice(place, place + 2)]));
    const name = { 1: "Final", 2: "Semi-final", 4: "Quarter-final" }[pairs.length] ?? `Round of ${through.length}`;
    rounds.push({ name, boxes: pairs.map((places) => tieBox({ places, match: null, winner: null }, "to be decided")) });
  }
  const winner = data.winner === null ? null : bots[data.winner].name;
  return card(
    winner === null || data.site?.isFront ? "Knockout" : ["Knockout: ", el("bdi", winner), " wins"],
    el(
      ".bracket",
      rounds.map(({ name, boxes }) => el(".stage", el("h3", name), el(".ties", boxes))),
    ),
    note(
      `Before each name is its place in the standings, and after it the margin in ${MARGIN}s. A tie that extra ${run.unitNoun}s do not break goes to the better-placed.`,
    ),
  );
}

/** @type {Record<string, string>} */
const RULING_NAMES = { enter: "Late entry", replace: "Replacement", withdraw: "Withdrawal", penalty: "Penalty" };

/** All the rulings, or those on one entrant. @param {number} [bot] */
export function rulingsCard(bot) {
  /** @param {string} label @param {number[]} numbers */
  const links = (label, numbers) =>
    numbers.length > 0 &&
    note(
      label,
      numbers
        .flatMap((each) => matches[each - 1] ?? [])
        .map((match, place) => [place > 0 && ", ", el("a", { href: matchAddress(match) }, matchName(match))]),
    );
  /** @param {Ruling} ruling */
  const item = ({ kind, time, changed, reason, seedHash, voids, forfeits, adds }) =>
    el(
      "li",
      el(
        "div",
        badge(RULING_NAMES[kind], kind === "enter" ? "plain" : "warning"),
        el("time.note", { datetime: time }, dateAndTime(time)),
      ),
      el(
        "div",
        el("p", el("bdi", changed)),
        el("p.ruled", el("span.quiet", "Reason: "), el("bdi", reason)),
        links("Voided: ", voids),
        links("Forfeited: ", forfeits),
        links(kind === "replace" ? "Replayed: " : "Added: ", adds),
        seedHash && note("The new deals' seed has the hash ", el("code", seedHash)),
      ),
    );
  const rulings = data.rulings.filter((ruling) => bot === undefined || ruling.bot === bot);
  return card("Rulings", el("ol.rulings", rulings.map(item)));
}
