// @ts-check
/* What perfect play makes of a deal, and of each legal card. A card's value is the tricks that its side then takes. */

import { forSide, levelOf, outcome, swing } from "./results.js";
import { botAt, MARGIN, matchOf, PARTS, roomName, sideOf } from "./run.js";
import { actionName, unfold } from "./story.js";
import { capital, plural, sum } from "./text.js";
import { cardName, el, WORDS } from "./widget.js";

/** The cards of each value, best first. @param {Counts} values */
function ranked(values) {
  /** @param {string} card */
  const place = (card) => 13 * "SHDC".indexOf(card[0]) + "AKQJT98765432".indexOf(card[1]);
  const cards = Object.keys(values).sort((one, other) => place(one) - place(other));
  const counts = [...new Set(Object.values(values))].sort((one, other) => other - one);
  return counts.map((tricks) => ({ tricks, cards: cards.filter((card) => values[card] === tricks) }));
}

/** Writes on each legal card of the hand that is to play. @param {Element} table @param {Action} next */
export function markValues(table, { values = {}, seat }) {
  const best = Math.max(...Object.values(values));
  for (const [card, tricks] of Object.entries(values)) {
    const face = table.querySelector(`[data-seat=${seat}] [data-card=${card}]`);
    face?.append(el(tricks === best ? "span.value.best" : "span.value", tricks));
    face?.setAttribute("aria-label", `${face.getAttribute("aria-label")}: ${plural(tricks, "trick")}`);
  }
}

/** The cards that could have been played in place of this one. @param {Deal} deal @param {Action} action */
export function choices(deal, { values, seat, choice }) {
  if (!values || !deal.declarer) return null;
  const isDeclaring = sideOf(seat) === sideOf(deal.declarer);
  const needed = isDeclaring ? levelOf(deal) + 6 : 8 - levelOf(deal);
  const groups = ranked(values).map(({ tricks, cards }, place) =>
    el(
      "li",
      el(place ? "span.value" : "span.value.best", tricks),
      cards.map((card) => [" ", el(card === choice ? "mark" : "span", { "data-choice": card }, cardName(card))]),
    ),
  );
  const aim = `${needed} to ${isDeclaring ? "make" : "beat"} it`;
  return el(
    ".choices",
    el("span.quiet", `${WORDS.seats[seat]}'s choices, in tricks for ${WORDS.sides[sideOf(seat)]} (${aim})`),
    el("ul", groups),
  );
}

/** @param {Action} action */
export function better({ values }) {
  const cards = values ? ranked(values)[0].cards : [];
  return (
    cards.length > 0 &&
    el(
      "span.better",
      "Best:",
      cards.map((card) => [" ", cardName(card)]),
    )
  );
}

/** @param {Deal} deal */
export function parPaper({ analysis, declarer }) {
  const { table, par, auction = 0 } = analysis ?? {};
  if (!table || !par) return null;
  const strains = [..."CDHSN"].map((letter) =>
    el("th", { scope: "col" }, letter === "N" ? "NT" : cardName(`${letter} `)),
  );
  const rows = [..."NSEW"].map((seat) =>
    el(
      "tr",
      el("th", { scope: "row" }, seat),
      table[seat].map((count) => el(count > 6 ? "td.makes" : "td", count)),
    ),
  );
  return el(
    "section.bt-paper.par",
    el("h3", "Double dummy"),
    el("p", "Par: ", outcome(par), ", ", forSide(par.score_ns)),
    declarer && el("p.quiet", `This contract, best play: ${forSide(auction)}`),
    el("table.tricks", { "aria-label": "Tricks for each declarer" }, el("tr", el("td"), strains), rows),
  );
}

/**
 * The calls and cards that make up one part of a unit's margin, by room and bot.
 * @param {Story[]} stories @param {string} part @param {(story: Story, step: number) => string} link
 */
function causes(stories, part, link) {
  return stories.flatMap((story) => {
    const { unit, room, deal, actions, tricks } = story;
    /** @param {Action} action */
    const partOf = (action) =>
      sideOf(action.seat) === sideOf(deal.declarer ?? "")
        ? "declarer"
        : action === tricks[0].cards[0]
          ? "lead"
          : "defence";
    const costly = actions.filter((action) =>
      part === "bidding" ? action.cost : action.lost && partOf(action) === part,
    );
    if (!costly.length) return [];
    const name = botAt(matchOf(unit), room, costly[0].by).name;
    const links = costly.map((action) => [" ", el("a", { href: link(story, action.step) }, actionName(action))]);
    const lost = sum(costly.map((action) => action.lost ?? 0));
    const what = part === "bidding" ? `${unit.kind}, with` : `gave away ${plural(lost, "trick")} with`;
    return el(
      "p.cause",
      el("b", el("bdi", name)),
      part === "bidding" ? ": " : " ",
      what,
      links,
      ` (${roomName(room).toLowerCase()})`,
    );
  });
}

/**
 * The unit's margin, split as `explain` splits it, with whose call or card each part was.
 * @param {Unit} unit @param {(story: Story, step: number) => string} link
 */
export function partsPaper(unit, link) {
  const parts = Object.entries(unit.parts ?? {}).filter(([, margin]) => margin !== 0);
  const stories = unit.rooms.flatMap((deals, room) => deals.map((deal) => unfold(unit, room, deal)));
  const lines = parts.map(([part, margin]) =>
    el(
      ".part",
      { "data-part": part },
      el("p", el("span", capital(PARTS[part])), swing(unit, margin, { inFull: true })),
      causes(stories, part, link),
    ),
  );
  return lines.length > 0 && el("section.bt-paper.split", el("h3", `Where the ${MARGIN}s came from`), lines);
}
