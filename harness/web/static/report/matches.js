// @ts-check
/* A match's score line, and the tiles of a tournament's matches. */

import { matchAddress } from "./address.js";
import { badge, botName, card, clipped, note, paged } from "./parts.js";
import { plot } from "./plot.js";
import {
  bots,
  data,
  isTeams,
  MARGIN,
  madeOf,
  matches,
  pairAt,
  progressOf,
  roundName,
  run,
  teamName,
  unitsPlayed,
} from "./run.js";
import { number, plural, signed } from "./text.js";
import { el } from "./widget.js";

/** How far an unfinished match has got. @param {Match} match */
export const progressInWords = (match) =>
  progressOf(match) === "to-come"
    ? "Still to come"
    : `Under way: ${number(unitsPlayed(match))} of ${plural(Math.max(run.count, unitsPlayed(match)), run.unitNoun)} played`;

/** @param {Match} match */
function status(match) {
  if (!match.counts) return badge("voided by a ruling", "warning");
  if (!match.result) return badge(progressInWords(match), "warning");
  const forfeits = match.result.forfeits.map((bot) => badge(`${bots[bot].name} forfeited`, "fault"));
  return [match.withheld > 0 && badge("Finished"), forfeits];
}

/** @param {string[][]} rows */
export const verdictList = (rows) =>
  el(
    "dl.verdict",
    rows.map(([label, text]) => [el("dt", label), el("dd", text)]),
  );

/** @param {Match} match */
export function matchCard(match) {
  const { result } = match;
  /** @param {number} place */
  const team = (place) =>
    el(
      `.team.team-${place}`,
      el(".name", run.oneTable ? teamName(match, place) : botName(match.players[place])),
      el(".quiet", run.oneTable ? pairAt(match, 0, ["NS", "EW"][place]) : madeOf(bots[match.players[place]])),
      result &&
        isTeams &&
        !run.oneTable &&
        match.stage !== "knockout" &&
        el(".quiet", `${number(result.scores[place], 2)} VP`),
    );
  const [lead, leader] = [Math.abs(match.margin), Number(match.margin < 0)];
  const hasScore = result || match.units > 0;
  // The statistics are for a bot's author. A spectator needs only the account of a forfeit.
  const verdict = result?.verdict.filter(([label]) => !data.site?.isFront || label === "Forfeit");
  const margin = el(
    lead ? `.lead.team-${leader}` : ".lead",
    el("b", number(lead)),
    el("span", lead ? `${MARGIN}${lead === 1 ? "" : "s"} to ${teamName(match, leader)}` : "level"),
    !run.oneTable && match.totals && el("span.totals", match.totals.map((total) => number(total)).join(" – ")),
  );
  return el(
    "section.card.match",
    el(".scoreline", team(0), hasScore ? margin : el(".lead", el("b", "v")), team(1)),
    el("p.match-status", status(match)),
    verdict && verdictList(verdict),
    match.units > 1 && plot(match),
  );
}

/** @param {Match} match @param {boolean} namesRound */
function tile(match, namesRound) {
  const better = match.result?.better ?? null;
  const verdict =
    match.result &&
    !match.withheld &&
    (better === null ? "not significant" : `${bots[better].name} is significantly better`);
  return el(
    "a.tile",
    { href: matchAddress(match), title: match.result?.verdict.map((row) => row.join(": ")).join("\n") },
    el(
      ".tile-head",
      el("b.teams", clipped(teamName(match, 0)), " v ", clipped(teamName(match, 1))),
      el("b", (match.result || match.units > 0) && signed(match.margin)),
    ),
    el("p.quiet", [namesRound && roundName(match), verdict].filter(Boolean).join(" · "), " ", status(match)),
    match.units > 1 && plot(match, { small: true }),
  );
}

/** Where rounds follow from results, each has its heading. */
export function matchTiles() {
  const counting = matches.filter((match) => match.counts);
  /** @type {(match: Match | undefined) => string} */
  const group = (match) =>
    !match || !matches.some((each) => each.stage) ? "" : match.stage ? roundName(match) : "Round-robin";
  /** @param {Match} match @param {number} place */
  function draw(match, place) {
    const bye = bots[data.byes[match.round]];
    const heading =
      group(match) !== group(counting[place - 1]) && el("h3", group(match), bye && badge(`bye: ${bye.name}`));
    return [heading, tile(match, !match.stage)];
  }
  const tiles = el(".tiles");
  const more = paged(tiles, counting, draw, 15);
  return card("Matches", note(`The first bot's running margin in ${MARGIN}s, with its 95% interval.`), tiles, more);
}
