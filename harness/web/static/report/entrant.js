// @ts-check
/* An entrant's own page: how it fared, its matches, and its best and worst boards. */

import { matchAddress, unitAddress } from "./address.js";
import { sortedBy } from "./columns.js";
import { cardAsPlayed } from "./disclosure.js";
import { progressInWords } from "./matches.js";
import { scoreInWords, winners } from "./outcome.js";
import { badge, botBadges, card, entrantLink, facts, grid, note } from "./parts.js";
import { roomResult } from "./results.js";
import {
  bots,
  data,
  isTeams,
  MARGIN,
  madeOf,
  marginFor,
  matches,
  matchOf,
  opponentOf,
  roundName,
  run,
  runName,
} from "./run.js";
import { rulingsCard } from "./stages.js";
import { firstStage, scoreText } from "./standings.js";
import { capital, ordinal, plural, signed } from "./text.js";
import { allRows } from "./units.js";
import { el, fill } from "./widget.js";

const BOARDS = 5;

/** How far it got in the knockout, if it took part. @param {number} bot */
function knockoutFate(bot) {
  const round = data.bracket.findLast(({ ties }) => ties.some((tie) => tie.places.includes(bot)));
  const tie = round?.ties.find((each) => each.places.includes(bot));
  if (!round || !tie || bot === data.winner) return null;
  const name = round.name.toLowerCase();
  if (tie.winner === bot) return `Won its ${name}.`;
  return tie.winner === null && !bots[bot].withdrawn ? `In the ${name}.` : `Went out in the ${name}.`;
}

/** @param {number} bot */
function summary(bot) {
  const place = data.standings.findIndex((row) => row.bot === bot);
  const row = data.standings[place];
  const sentences = [
    winners().includes(bot) && (winners().length > 1 ? "Joint winner of the event." : "Winner of the event."),
    knockoutFate(bot),
    row &&
      `${ordinal(place + 1)} of ${data.standings.length} in the ${firstStage()}` +
        `${run.finished || data.bracket.length > 0 ? "" : " so far"}, with ${scoreInWords(row.score)}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {Match} match @param {number} bot */
function resultFor(match, bot) {
  if (!match.result) return progressInWords(match);
  if (match.result.forfeits.length > 0) return match.result.forfeits.includes(bot) ? "Forfeited" : "Won by forfeit";
  const margin = marginFor(match, bot);
  if (margin) return `${margin > 0 ? "Won" : "Lost"} by ${plural(Math.abs(margin), MARGIN)}`;
  if (match.stage !== "knockout") return "Tied";
  return match.players[0] === bot ? "Tied, and won as the higher seed" : "Tied, and lost as the lower seed";
}

/** @param {number} bot */
function matchesCard(bot) {
  /** @type {{ round: number, match?: Match }[]} */
  const rounds = [
    ...matches
      .filter((each) => each.counts && each.players.includes(bot))
      .map((match) => ({ round: match.round, match })),
    ...Object.entries(data.byes).flatMap(([round, who]) => (who === bot ? [{ round: Number(round) }] : [])),
  ];
  /** @param {Match} match */
  const resultLink = (match) => {
    const margin = match.result ? marginFor(match, bot) : 0;
    return el(margin > 0 ? "a.won" : "a", { href: matchAddress(match) }, resultFor(match, bot));
  };
  /** @param {Match | undefined} match */
  function points(match) {
    if (!match) return scoreText(run.byeScore);
    const score = match.result?.scores[Number(match.players[0] !== bot)];
    return score === undefined || match.stage === "knockout" ? "" : scoreText(score);
  }
  const table = grid(
    rounds.toSorted((one, other) => one.round - other.round),
    [
      { head: "Round", cell: ({ round, match }) => (match ? roundName(match) : `Swiss round ${round}`) },
      { head: "Opponent", cell: ({ match }) => (match ? entrantLink(opponentOf(match, bot)) : "–"), classes: ".name" },
      { head: "Result", cell: ({ match }) => (match ? resultLink(match) : "Bye") },
      isTeams && { head: "VP", cell: ({ match }) => points(match), classes: ".number" },
    ],
  );
  return card("Matches", rounds.length > 0 ? table : note("It has no match that counts."));
}

/** Its biggest gains, or with a `sign` of -1 its biggest losses. @param {Row[]} rows @param {number} bot @param {number} sign */
function boardsCard(rows, bot, sign) {
  /** @param {Row} row */
  const gain = (row) => (matchOf(row).players[0] === bot ? 1 : -1) * (row.margin ?? 0);
  const own = rows.filter((row) => matchOf(row).players.includes(bot) && sign * gain(row) > 0);
  const biggest = sortedBy(own, (row) => sign * gain(row), true).slice(0, BOARDS);
  /** The room in which it sat on that side. @param {Row} row @param {number} side */
  const sitting = (row, side) => roomResult(row, (side + Number(matchOf(row).players[0] !== bot)) % 2);
  const table = grid(
    biggest,
    [
      { head: capital(run.unitNoun), cell: (row) => el("a", { href: unitAddress(row) }, row.board), classes: ".unit" },
      { head: "Against", cell: (row) => entrantLink(opponentOf(matchOf(row), bot)), classes: ".name" },
      { head: "Sitting N-S", cell: (row) => sitting(row, 0), classes: ".result" },
      { head: "Sitting E-W", cell: (row) => sitting(row, 1), classes: ".result" },
      { head: `${capital(MARGIN)}s`, cell: (row) => el("b", signed(gain(row))), classes: ".number" },
    ],
    { link: true },
  );
  const none = note(`It ${sign > 0 ? "gained" : "lost"} on none of the ${run.unitNoun}s that are shown.`);
  return card(`${sign > 0 ? "Best" : "Worst"} ${run.unitNoun}s`, biggest.length > 0 ? table : none);
}

/** @param {number} bot @returns {Page} */
export function entrantPage(bot) {
  const { name, system, house, withdrawn } = bots[bot];
  const badges = [botBadges(bot), house && badge("house robot"), withdrawn && badge("withdrawn", "warning")];
  const boards = el(".pair.boards");
  allRows().then((rows) => fill(boards, boardsCard(rows, bot, 1), boardsCard(rows, bot, -1)));
  const content = [
    el(".title", el("h1", el("bdi", name)), el("p", el("span", summary(bot)), badges)),
    matchesCard(bot),
    data.rulings.some((ruling) => ruling.bot === bot) && rulingsCard(bot),
    boards,
    card(
      "Convention card",
      facts([
        ["Declared system", system || "None declared"],
        ["Partnership", capital(madeOf(bots[bot]))],
      ]),
    ),
    cardAsPlayed(bot),
  ];
  return { title: `${name} · ${runName()}`, trail: el("a", { href: "#run" }, runName()), content };
}
