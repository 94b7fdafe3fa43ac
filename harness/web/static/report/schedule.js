// @ts-check
/* Matches as a spectator reads them: a score line for each, by round or by how far it has got. */

import { matchAddress } from "./address.js";
import { progressInWords } from "./matches.js";
import { card, clipped, note, paged } from "./parts.js";
import { bots, data, isTeams, MARGIN, matches, progressOf, roundName, run, teamName } from "./run.js";
import { byeInWords } from "./standings.js";
import { number, plural } from "./text.js";
import { el } from "./widget.js";

/** @typedef {{ heading: string, line: () => Content }} Entry */

/** @param {Match} match @param {boolean} namesRound */
function scoreLine(match, namesRound) {
  const { result, totals, margin } = match;
  const winner = data.bracket.flatMap((round) => round.ties).find((tie) => tie.match === match.number)?.winner;
  /** @param {number} team */
  function side(team) {
    const hasWon = result && (winner === match.players[team] || (team ? margin < 0 : margin > 0));
    return el(hasWon ? "span.side.winner" : "span.side", clipped(teamName(match, team)));
  }
  const score = result && totals?.map((total) => number(total)).join(" – ");
  const lead = margin ? `${teamName(match, Number(margin < 0))} won by ${plural(Math.abs(margin), MARGIN)}` : "Tied";
  const points = result && isTeams && match.stage !== "knockout" && result.scores.map((each) => number(each, 2));
  const remarks = [
    namesRound && roundName(match),
    result && !score && !result.forfeits.length && lead,
    points && `${points.join(" – ")} VP`,
    result?.forfeits.map((bot) => `${bots[bot].name} forfeited`).join(", "),
    progressOf(match) === "under-way" && progressInWords(match),
  ];
  return el(
    "a.fixture",
    { href: matchAddress(match) },
    side(0),
    score ? el("b", score) : el("span.quiet", "v"),
    side(1),
    el("small", remarks.filter(Boolean).join(" · ")),
  );
}

/** The latest round first, each with its bye. @param {Match[]} finished @returns {Entry[]} */
function byRound(finished) {
  const ordered = finished.toSorted((one, other) => other.round - one.round);
  return ordered.flatMap((match, place) => {
    const [heading, bye] = [(run.finished ? "" : "Finished: ") + roundName(match), bots[data.byes[match.round]]];
    const entries = [{ heading, line: () => scoreLine(match, false) }];
    if (bye && ordered[place + 1]?.round !== match.round)
      entries.push({ heading, line: () => el("p.fixture.bye", el("bdi", bye.name), ` had a ${byeInWords(1)}`) });
    return entries;
  });
}

export function scheduleCard() {
  const counting = matches.filter((match) => match.counts);
  /** @param {Progress} progress */
  const those = (progress) => counting.filter((match) => progressOf(match) === progress);
  /** @param {string} heading @param {Match[]} group @returns {Entry[]} */
  const under = (heading, group) => group.map((match) => ({ heading, line: () => scoreLine(match, true) }));
  /** @param {Entry[]} entries */
  function list(entries) {
    const holder = el(".fixtures");
    /** @param {Entry} entry @param {number} place */
    const draw = ({ heading, line }, place) => [heading !== entries[place - 1]?.heading && el("h3", heading), line()];
    return entries.length > 0 && [holder, paged(holder, entries, draw, 24)];
  }
  return card(
    "Matches",
    note(`Scores are in ${MARGIN}s. Choose a match to see its ${run.unitNoun}s.`),
    list(under("Under way", those("under-way"))),
    list(under("Still to come", those("to-come"))),
    list(byRound(those("finished"))),
  );
}
