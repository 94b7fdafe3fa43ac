// @ts-check
/* The run's data, and what things in it are called. */

import { capital, plural } from "./text.js";

/** @type {ReportData} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
export const run = data.run;
export const bots = data.bots;
export const matches = data.matches;
export const isTeams = run.format === "teams";
export const isRubber = run.format === "rubber";
export const MARGIN = isTeams && !run.oneTable ? "IMP" : "point";
export const SEATS = [..."NESW"];
export const PARTS = /** @type {Record<string, string>} */ ({
  bidding: "bidding",
  lead: "opening lead",
  declarer: "declarer play",
  defence: "defence",
});

/** @type {(seat: string, steps: number) => string} */
export const seatAfter = (seat, steps) => SEATS[(SEATS.indexOf(seat) + steps) % 4];
/** @param {string} seat */
export const sideOf = (seat) => ("NS".includes(seat) ? "NS" : "EW");
/** @type {(room: number, seat: string) => number} */
export const teamAt = (room, seat) => (SEATS.indexOf(seat) + room) % 2;

/** @param {{ match: number }} row */
export const matchOf = (row) => matches[row.match - 1];
/** @param {{ board: number }} row */
export const unitName = (row) => `${capital(run.unitNoun)} ${row.board}`;
/** @param {number} room */
export const roomName = (room) => (run.oneTable ? "The table" : `${["Open", "Closed"][room]} room`);

/** @type {(match: Match, room: number, seat: string) => Bot} */
export const botAt = (match, room, seat) => bots[match.players[(SEATS.indexOf(seat) + room) % 4]];
/** @type {(match: Match, room: number, side: string) => string} */
export const pairAt = (match, room, side) =>
  [...new Set([...side].map((seat) => botAt(match, room, seat).name))].join(" & ");
/** At a single table the teams are the two sides. @type {(match: Match, team: number) => string} */
export const teamName = (match, team) =>
  run.oneTable ? ["North-South", "East-West"][team] : bots[match.players[team]].name;
/** @param {Match} match */
export const matchName = (match) => `${pairAt(match, 0, "NS")} v ${pairAt(match, 0, "EW")}`;
export function runName() {
  const { comparison } = data;
  if (run.title) return run.title;
  if (comparison?.search) return `Tuning ${bots[comparison.old].name}`;
  if (comparison) return `${bots[comparison.new].name} compared with ${bots[comparison.old].name}`;
  return matches.length === 1 ? matchName(matches[0]) : `Tournament of ${plural(bots.length, "bot")}`;
}

/** @type {(match: Match, bot: number) => number} */
export const opponentOf = (match, bot) => match.players[Number(match.players[0] === bot)];
/** @type {(match: Match, bot: number) => number} */
export const marginFor = (match, bot) => (match.players[0] === bot ? match.margin : -match.margin);
/** Its units that have been played, whether or not the page has their deals. @param {Match} match */
export const unitsPlayed = (match) => match.units + match.withheld;
/** @param {Match} match @returns {Progress} */
export const progressOf = (match) => (match.result ? "finished" : unitsPlayed(match) ? "under-way" : "to-come");

/** @param {Match} match */
export const roundName = (match) =>
  data.bracket.find((round) => round.ties.some((tie) => tie.match === match.number))?.name ??
  (match.stage === "knockout" ? "Knockout" : `${match.stage === "swiss" ? "Swiss round" : "Round"} ${match.round}`);

/** Who else decides for a composed bot. A published copy has no specs. @param {Bot} bot */
export function madeOf({ roles }) {
  /** @param {string} spec */
  const who = (spec) => spec.split("/").at(-1) || "another bot";
  const cards = roles.cards !== undefined && `cards played by ${who(roles.cards)}`;
  return [cards, roles.partner !== undefined && `partnered by ${who(roles.partner)}`].filter(Boolean).join(", ");
}
