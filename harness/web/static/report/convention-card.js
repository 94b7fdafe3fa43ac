// @ts-check
/* A bot's convention card as played, and the audit's findings. It is drawn from the form of `audit --json` alone. */

import { number, plural, printable } from "./text.js";
import { callName, el } from "./widget.js";

const SUITS = /** @type {const} */ (["spades", "hearts", "diamonds", "clubs"]);

/** @typedef {(example: ExampleHand) => string} AddressOf */

/** @param {number} place From spades down. */
const suitSymbol = (place) => el(`span.symbol.${SUITS[place]}`, `${"♠♥♦♣"[place]}\ufe0e`);
/** @param {number[]} range */
const rangeText = ([least, most]) => (least === most ? `${least}` : `${least}–${most}`);

/** As players write it: the opponents' calls are in brackets, and their passes are left out. @param {CallAsPlayed} line */
function sequence({ auction, call }) {
  const earlier = auction.map((each, place) => {
    const isOurs = (auction.length - place) % 2 === 0;
    return isOurs ? [callName(each), " "] : each !== "Pass" && [el("span.theirs", "(", callName(each), ")"), " "];
  });
  return el("span.sequence", el("span.earlier", earlier), el("b", callName(call)));
}

/** @param {ExampleHand[]} examples @param {number} count @param {AddressOf} addressOf */
function hands(examples, count, addressOf) {
  const items = examples.map((example) => {
    const holdings = example.hand.split(".");
    const points = [...example.hand].reduce((total, rank) => total + "JQKA".indexOf(rank) + 1, 0);
    const suits = holdings.map((ranks, place) => [suitSymbol(place), ranks || "–", " "]);
    const where = el("span.where-held", `Board ${example.board}`);
    return el(
      "li",
      el("a", { href: addressOf(example) }, where, el("span.holding", suits), el("small", `${points} HCP`)),
    );
  });
  const rest = count - examples.length;
  return el("ul.example-hands", items, rest > 0 && el("li.quiet", `and ${number(rest)} more`));
}

/** @param {CardLine} line @param {boolean} isFinding @param {AddressOf} addressOf */
function cardLine(line, isFinding, addressOf) {
  const marks = [
    line.artificial && el("span.badge.alert", "artificial"),
    line.forcing && !line.said?.includes("forcing") && el("span.badge", "forcing"),
    isFinding && el("span.badge.fault", "finding"),
    line.untrue > 0 && el("span.badge.warning", `${number(line.untrue)} untrue`),
  ];
  const said = line.said ? el("bdi", printable(line.said)) : el("span.quiet", "Not explained");
  const lengths = SUITS.map((suit, place) => el("span.range", el("i", suitSymbol(place)), rangeText(line.usual[suit])));
  return el(
    "details.card-line",
    el(
      "summary",
      sequence(line),
      el("span.said", said, " ", marks),
      el("span.ranges", el("span.range.points", rangeText(line.usual.points), el("i", " HCP")), lengths),
      el("span.times", number(line.times), el("i", line.times === 1 ? " time" : " times")),
    ),
    hands(line.examples, line.times, addressOf),
  );
}

/** @param {AuditFinding[]} findings @param {AddressOf} addressOf */
function findingsSection(findings, addressOf) {
  const items = findings.map((finding, place) =>
    el(
      "details.finding",
      { open: place === 0 },
      el("summary", el("bdi", printable(finding.summary))),
      hands(finding.examples, finding.departures, addressOf),
    ),
  );
  return el(
    "section.card.findings",
    el("h2", `${plural(findings.length, "finding")} on disclosure`),
    el(
      "p.note",
      "These calls were regularly something other than the opponents were told. That changes no score by itself.",
    ),
    items,
  );
}

/** `addressOf` gives the link to the board of a hand. @param {Audit} audit @param {AddressOf} addressOf */
export function conventionCard(audit, addressOf) {
  /** Whatever the number of opening passes. @param {CallAsPlayed} line */
  const key = ({ auction, call }) => `${auction.join(" ").replace(/^(Pass ?)+/, "")}:${call}`;
  const found = new Set(audit.findings.map(key));
  const heads = el(
    ".card-heads",
    { "aria-hidden": "true" },
    el("span", "Call"),
    el("span", "Explained as"),
    el(
      "span.ranges",
      el("span.range.points", "HCP"),
      SUITS.map((_, place) => el("span.range", suitSymbol(place))),
    ),
    el("span.times", "Times"),
  );
  const sections = [...new Set(audit.card.map((line) => line.section))].map((section) =>
    el(
      "section.card.card-section",
      el("h2", section),
      heads.cloneNode(true),
      audit.card
        .filter((line) => line.section === section)
        .map((line) => cardLine(line, found.has(key(line)), addressOf)),
    ),
  );
  const totals = [
    `It explained ${number(audit.explained)} of its ${plural(audit.calls, "call")}. `,
    audit.checked > 0 &&
      `Of the ${number(audit.checked)} with ranges to check, ${number(audit.untrue)} did not fit the hand. `,
    sections.length > 0
      ? "The points and lengths are those really held: each range has at least nine hands in ten. Open a line for its boards."
      : "It has made too few calls to show a card.",
  ];
  return el(
    ".stack.convention-card",
    el("p.note", totals),
    audit.findings.length > 0 && findingsSection(audit.findings, addressOf),
    sections,
  );
}
