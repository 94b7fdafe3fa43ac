// @ts-check
/* Who won and how or, until then, how far the event has got. */

import { matchAddress } from "./address.js";
import { entrantLink, note } from "./parts.js";
import { bots, data, isTeams, MARGIN, marginFor, matches, opponentOf, progressOf, roundName, run } from "./run.js";
import { dateAndTime, number, plural } from "./text.js";
import { el } from "./widget.js";

/** A score in the standings, with its unit. @param {number} score */
export const scoreInWords = (score) => (isTeams ? `${number(score, 2)} victory points` : plural(score, "point"));

/** How a match was won, such as "by 12 IMPs". @param {Match} match @param {number} winner */
function howWon(match, winner) {
  if (match.result?.forfeits.length) return "by forfeit";
  const margin = marginFor(match, winner);
  return margin ? `by ${plural(margin, MARGIN)}` : "after a tie, as the higher seed";
}

/** @param {number} winner @returns {Content} */
function wonTheFinal(winner) {
  const [final] = data.bracket[data.bracket.length - 1].ties;
  const match = final.match === null ? undefined : matches[final.match - 1];
  const other = final.places.find((bot) => bot !== null && bot !== winner) ?? null;
  if (other === null) return "Won the final by a walkover, with no opponent left.";
  if (!match) return ["Won the final by a walkover, after ", entrantLink(other), " was withdrawn."];
  const link = el("a", { href: matchAddress(match) }, "the final");
  return ["Beat ", entrantLink(other), " in ", link, ` ${howWon(match, winner)}.`];
}

/** @returns {Content} */
function toppedTheStandings() {
  const [first, second] = data.standings;
  const score = `Finished first with ${scoreInWords(first.score)}`;
  if (!second || second.withdrawn) return `${score}.`;
  const lead = first.score - second.score;
  if (lead > 0) return [`${score}, ${number(lead, isTeams ? 2 : 0)} ahead of `, entrantLink(second.bot), "."];
  const tieBreak = first.margin > second.margin ? `net ${MARGIN}s` : "fewer faults";
  return [`${score}, level with `, entrantLink(second.bot), ` and ahead on ${tieBreak}.`];
}

/** The winner, or those who share first place. A gauntlet has none, since its entrants play unequal numbers of matches. */
export function winners() {
  if (!run.finished || run.oneTable || run.isGauntlet) return [];
  if (run.settings.knockout) return data.winner === null ? [] : [data.winner];
  const rows = data.standings.filter((row) => !row.withdrawn);
  /** @param {Standing} row */
  const isLevel = (row) =>
    row.score === rows[0].score && row.margin === rows[0].margin && row.faults === rows[0].faults;
  return rows.filter(isLevel).map((row) => row.bot);
}

/** @param {string} kind @param {string} label @param {Content} headline @param {Content[]} content */
const banner = (kind, label, headline, ...content) =>
  el(`section.banner.${kind}`, el("p.label", label), el("h2", headline), content);

function resultBanner() {
  const first = winners();
  if (first.length === 0) {
    const why = run.isGauntlet
      ? "Only the matches of the challengers were played, so the standings name no winner."
      : "Nobody was left to win it.";
    return banner("plain", "Result", "The event is over", el("p", why));
  }
  if (first.length > 1) {
    const names = first.map((bot, place) => [
      place === first.length - 1 ? " and " : place > 0 && ", ",
      entrantLink(bot),
    ]);
    const score = data.standings[0].score;
    return banner("won", "Joint winners", names, el("p", `They finished level, with ${scoreInWords(score)} each.`));
  }
  const [winner] = first;
  const [only] = matches;
  const wonOneMatch = matches.length === 1 && only.counts && only.margin && !data.rulings.length;
  const how = run.settings.knockout
    ? wonTheFinal(winner)
    : wonOneMatch
      ? ["Beat ", entrantLink(opponentOf(only, winner)), ` ${howWon(only, winner)}.`]
      : toppedTheStandings();
  return banner("won", "Winner", [entrantLink(winner), " wins"], el("p", how));
}

/** @param {Site} site */
function progressBanner(site) {
  const counting = matches.filter((match) => match.counts);
  /** @param {Progress} progress */
  const count = (progress) => counting.filter((match) => progressOf(match) === progress).length;
  const current = counting.find((match) => !match.result);
  const [leader] = data.standings;
  const isLeading = !data.bracket.length && leader?.matches > 0 && bots.length > 2;
  /** @type {[Progress, string][]} */
  const labels = [
    ["finished", "finished"],
    ["under-way", "under way"],
    ["to-come", "still to come"],
  ];
  return banner(
    "plain",
    "In progress",
    current && matches.length > 1 ? roundName(current) : current ? "The match is not over" : "Between rounds",
    isLeading && el("p", entrantLink(leader.bot), ` leads with ${scoreInWords(leader.score)}.`),
    el(
      "ul.counts",
      labels.map(([progress, label]) =>
        el("li", el("b", number(count(progress))), ` ${count(progress) === 1 ? "match" : "matches"} ${label}`),
      ),
    ),
    data.unpaired.length > 0 && el("p", `Still to be paired: ${data.unpaired.join(", ")}.`),
    note(`As of ${dateAndTime(site.published)}.`),
  );
}

/** @param {Site} site */
export const outcomeCard = (site) => (run.finished ? resultBanner() : progressBanner(site));
