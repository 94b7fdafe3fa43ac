// @ts-check
/* The standings, and who scored what against whom. */

import { matchAddress } from "./address.js";
import { progressInWords } from "./matches.js";
import { badge, botName, card, clipped, entrantLink, grid, note } from "./parts.js";
import { bots, data, isTeams, MARGIN, marginFor, matches, matchName, progressOf, run, teamName } from "./run.js";
import { number, plural, signed } from "./text.js";
import { el } from "./widget.js";

/** @param {number} score */
export const scoreText = (score) => (isTeams ? number(score, 2) : signed(score));
export const firstStage = () => (run.settings.swiss ? "Swiss" : matches.length > 1 ? "round-robin" : "standings");
/** @param {number} score */
const withUnit = (score) => (isTeams ? `${number(score, Number.isInteger(score) ? 0 : 2)} VP` : plural(score, "point"));
/** Such as "bye, worth 12 VP". @param {number} count */
export const byeInWords = (count) => `${count > 1 ? `${count} byes` : "bye"}, worth ${withUnit(count * run.byeScore)}`;
/** @type {Column<unknown>} */
const RANK = { head: "", cell: (_, place) => place + 1, classes: ".rank" };

export function standingsCard() {
  const seeds = data.bracket[0]?.ties.flatMap((tie) => tie.places) ?? [];
  /** @param {Standing} row */
  const badges = ({ bot, byes, penalty, withdrawn }) => [
    seeds.includes(bot) && badge("qualified", "good"),
    byes > 0 && badge(byeInWords(byes)),
    penalty !== 0 && badge(`penalty of ${withUnit(penalty)}`, "fault"),
    withdrawn && badge("withdrawn", "warning"),
  ];
  const { knockout } = run.settings;
  return card(
    seeds.length > 0 ? `Standings after the ${firstStage()}` : "Standings",
    grid(data.standings, [
      RANK,
      { head: "Entrant", cell: (row) => botName(row.bot, badges(row)), classes: ".name.most" },
      { head: isTeams ? "VP" : "Points", cell: (row) => el("b", scoreText(row.score)), classes: ".number" },
      isTeams && { head: "IMPs", cell: (row) => signed(row.margin), classes: ".number" },
      { head: "Played", cell: (row) => row.matches, classes: ".number" },
      { head: "Faults", cell: (row) => number(row.faults), classes: ".number.wide" },
    ]),
    note(
      isTeams && "Each match shares 20 victory points (VP) by its margin in IMPs, and net IMPs break a tie. ",
      knockout &&
        (seeds.length > 0 ? "These places seeded the knockout." : `The top ${knockout} will play a knockout. `),
      !run.finished && seeds.length === 0 && "Only finished matches count here.",
    ),
  );
}

/** A round-robin has a column for each opponent, and a Swiss one for each round. */
export function crossTable() {
  const order = data.standings.map((row) => row.bot);
  const played = matches.filter((match) => match.counts && match.stage !== "knockout");
  const own = bots.map((_, bot) => played.filter((match) => match.players.includes(bot)));
  const isSwiss = Boolean(run.settings.swiss);

  /** @param {Match} match @param {number} bot */
  function score(match, bot) {
    const team = Number(match.players[0] !== bot);
    const opponent = isSwiss && el("small", clipped(teamName(match, 1 - team)));
    if (!match.result) {
      const attributes = { href: matchAddress(match), title: `${matchName(match)}. ${progressInWords(match)}` };
      return el("a.pending", attributes, progressOf(match) === "to-come" ? "to come" : "playing", opponent);
    }
    const margin = marginFor(match, bot);
    const forfeited = match.result.forfeits.includes(bot);
    const title = `${matchName(match)}: ${signed(margin)} ${MARGIN}s for ${teamName(match, team)}${forfeited ? ", which forfeited" : ""}`;
    return el(
      margin > 0 ? "a.win" : margin < 0 ? "a.loss" : "a",
      { href: matches.length > 1 && matchAddress(match), title },
      scoreText(match.result.scores[team]),
      forfeited && " F",
      opponent,
    );
  }
  /** @type {(other: number, place: number) => Column<number>} */
  const against = (other, place) => ({
    head: el("span", { title: bots[other].name }, place + 1),
    cell: (bot) =>
      bot === other
        ? el("span.quiet", "·")
        : own[bot].map((match) => match.players.includes(other) && score(match, bot)),
    classes: ".cross",
  });
  /** @type {(round: number) => Column<number>} */
  const inRound = (round) => ({
    head: [el("span.wide", "Round "), round],
    cell: (bot) =>
      data.byes[round] === bot
        ? el("span.bye", scoreText(run.byeScore), el("small", "bye"))
        : own[bot].map((match) => match.round === round && score(match, bot)),
    classes: ".cross",
  });
  const rounds = [...new Set(matches.filter((match) => match.stage !== "knockout").map((match) => match.round))];
  return card(
    isSwiss ? "Round by round" : "Cross-table",
    grid(order, [
      RANK,
      { head: "Entrant", cell: entrantLink, classes: ".name.held" },
      ...(isSwiss ? rounds.map(inRound) : order.map(against)),
    ]),
    note(
      `Each row's ${isTeams ? "victory points" : "margin"} against the entrant ${isSwiss ? "named below" : "of that rank"}.`,
      " Choose a score to see its match.",
      played.some((match) => match.result?.forfeits.length) && " F is a forfeit.",
    ),
  );
}
