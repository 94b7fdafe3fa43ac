// @ts-check
/* `explain`'s account of a match, as charts. Every figure links to the units that make it up. */

import { matchAddress } from "./address.js";
import { card, clipped, grid, note, paged } from "./parts.js";
import { data, MARGIN, PARTS, run, teamName } from "./run.js";
import { capital, number, plural, signed } from "./text.js";
import { callName, el } from "./widget.js";

/** @typedef {(filters: Place) => string} Link */
/** @typedef {{ label: Content, href: string, sizes: number[], links: string[], net: number }} Opposed */

/** @type {Record<string, string>} */
const ERRORS = { lead: "Lead errors", declarer: "Declarer errors", defence: "Defence errors" };

/** The away side's name on the left, and the home side's on the right. @param {Match} match @param {string} word */
const sides = (match, word) =>
  el(
    ".sides",
    [1, 0].map((team) => el(`span.team-${team}`, `${word} `, clipped(teamName(match, team)))),
  );

/** @param {Match} match @param {Explained} found @param {Link} link */
function partsChart(match, { parts, units }, link) {
  const { bidding_only: auctions, play_only: cards } = run.settings;
  // The parts of the play depend on who declared, so they compare the bots only where the auctions were given.
  const shown = Object.entries(parts ?? {})
    .filter(([part]) => (part === "bidding" ? !cards : !auctions))
    .map(([part, figures]) => ({ part, ...figures, isComparison: part === "bidding" || Boolean(cards) }))
    .map((line) => (line.isComparison ? line : { ...line, interval: null }));
  // A handful of units has an interval so wide that it would leave the bars no room.
  const ends = shown.flatMap(({ total, interval }) => [
    total,
    ...(units > 7 && interval ? interval : []).map((end) => end * units),
  ]);
  const reach = Math.max(1, ...ends.map(Math.abs));
  /** @param {number} value */
  const at = (value) => 50 + 50 * Math.max(-1, Math.min(1, value / reach));
  /** @param {number} one @param {number} other */
  const span = (one, other) => `left:${at(Math.min(one, other))}%;right:${100 - at(Math.max(one, other))}%`;
  const places = MARGIN === "IMP" ? 2 : 0;
  const rows = shown.map(({ part, total, mean, interval, isComparison }) =>
    el(
      isComparison ? `a.line.team-${Number(total < 0)}` : "a.line.neutral",
      { href: link({ part, sort: "-part" }), "data-part": part },
      el("span.label", isComparison ? capital(PARTS[part]) : ERRORS[part]),
      el(
        ".track",
        el("i.bar", { style: span(0, total) }),
        interval && el("i.whisker", { style: span(interval[0] * units, interval[1] * units) }),
      ),
      el("b.net", signed(total)),
      el(
        "span.each",
        `${signed(mean, places)} a ${run.unitNoun}`,
        interval && ` (${interval.map((end) => signed(end, places)).join(" to ")})`,
      ),
    ),
  );
  return el(".chart.parts", el(".line", sides(match, "to")), rows);
}

/** Two bars from one axis, home's to the right. @param {string} title @param {Content} heading @param {Opposed[]} lines */
function opposedChart(title, heading, lines, size = 7) {
  const reach = Math.max(1, ...lines.flatMap((line) => line.sizes));
  /** @param {Opposed} line */
  const draw = ({ label, href, sizes, links, net }) => {
    /** @param {number} team */
    const half = (team) =>
      el(
        `a.half.team-${team}`,
        { href: sizes[team] > 0 && links[team] },
        el("i.bar", { style: `--share:${sizes[team] / reach}` }),
        el("span", number(sizes[team])),
      );
    return el(
      ".line",
      el("a.label", { href }, label),
      el(".track", half(1), half(0)),
      el(`a.net.team-${Number(net < 0)}`, { href }, signed(net)),
    );
  };
  const chart = el(".chart.opposed", el(".line", heading));
  return lines.length > 0 && el("div", el("h3", title), chart, paged(chart, lines, draw, size));
}

/** @param {Swings | undefined} swings @param {string} key @param {(name: string) => Content} label @param {Link} link */
function biddingLines(swings, key, label, link) {
  const moved = Object.entries(swings ?? {}).filter(([, { won, lost }]) => won || lost);
  moved.sort(([, one], [, other]) => other.won + other.lost - one.won - one.lost);
  return moved.map(([name, { won, lost, total }]) => {
    /** @param {string} to */
    const toBoards = (to) => link({ part: "bidding", [key]: name, to, sort: "-part" });
    return {
      label: label(name),
      href: toBoards(""),
      sizes: [won, lost],
      links: ["us", "them"].map(toBoards),
      net: total,
    };
  });
}

/** The tricks that each side gave away for each contract. @param {Match} match @param {Explained} found @param {Link} link */
function playTable(match, { play }, link) {
  /** @param {string} part @param {PlayRate} rate @param {string} whose */
  const cell = (part, { tricks, contracts }, whose) =>
    contracts === 0
      ? "–"
      : el(
          "a",
          { href: tricks > 0 && link({ given: whose, in: part, sort: "-given" }), "data-tricks": tricks },
          el("b", number(tricks / contracts, 2)),
          el("small.quiet", ` in ${number(contracts)}`),
        );
  /** @param {number} team */
  const head = (team) => el(`span.team-${team}`, clipped(teamName(match, team)));
  /** @type {Column<[string, PlayComparison]>[]} */
  const columns = [
    { head: "", cell: ([part]) => capital(PARTS[part]) },
    { head: head(0), cell: ([part, { home }]) => cell(part, home, "us") },
    { head: head(1), cell: ([part, { away }]) => cell(part, away, "them") },
    { head: "Significantly better", cell: ([, { better }]) => (better === null ? "–" : clipped(better)) },
  ];
  return el(
    ".play-rates",
    el("h3", "Card play: tricks given away per contract"),
    grid(Object.entries(play), columns),
    note(
      "The last column uses only the ",
      `${plural(play.lead.compared, "deal")} played in the same strain from the same seat.`,
    ),
  );
}

/** @param {string} call In brackets if it is an overcall. */
const firstCall = (call) => (call[0] === "(" ? ["(", callName(call.slice(1, -1)), ")"] : callName(call));

/** @param {Match} match */
export function explainCard(match) {
  const found = data.explained[match.number];
  if (!found) return null;
  const isPartial = found.units < Math.min(match.units, match.listed);
  /** @type {Link} */
  const link = (filters) => matchAddress(match, { ...filters, first: isPartial && found.units });
  const wasPlayed = found.play.lead.home.contracts + found.play.lead.away.contracts > 0;
  const byCall = biddingLines(found.bidding_by_first_call, "call", firstCall, link);
  return card(
    found.parts ? `Where the ${MARGIN}s came from` : "Where tricks were given away",
    note(
      isPartial && `Of the first ${plural(found.units, run.unitNoun)}, which are solved. `,
      `Judged double dummy. Choose any figure to list its ${run.unitNoun}s.`,
    ),
    wasPlayed && playTable(match, found, link),
    found.parts && [
      el("h3", `The margin of ${signed(found.margin)}, split`),
      partsChart(match, found, link),
      note(
        "A whisker is a 95% interval. ",
        wasPlayed &&
          !run.settings.play_only &&
          "The grey bars count both sides' errors, and do not compare skill: they depend on which bot declared more often.",
      ),
    ],
    el(
      ".charts",
      opposedChart(
        "Bidding, by the loser's mistake",
        sides(match, "to"),
        biddingLines(found.bidding_by_kind, "kind", capital, link),
      ),
      opposedChart(`By the first call of ${teamName(match, 0)}`, sides(match, "to"), byCall),
    ),
    Object.keys(found.bidding_by_first_call ?? {}).some((call) => call[0] === "(") &&
      note("A first call in brackets is an overcall."),
  );
}

/** @param {Match} match */
export const explainAdvice = (match) =>
  data.commands &&
  match.counts &&
  match.units > 0 &&
  !data.explained[match.number] &&
  note(el("code", data.commands.analyse), " adds where the margin came from, and the value of every card.");
