// @ts-check
/* The page of a bot's convention card, and the links that lead to it. */

import { address, unitAddress } from "./address.js";
import { conventionCard } from "./convention-card.js";
import { note, notice } from "./parts.js";
import { bots, data, run, runName } from "./run.js";
import { plural, printable } from "./text.js";
import { el } from "./widget.js";

/** @param {ExampleHand} example */
const addressOf = ({ match, unit, room, deal, action }) =>
  unitAddress({ match, unit }, { room, deal, step: action + 1 });

/** @param {number} bot */
export function cardLink(bot) {
  const audit = data.audits.bots[bot];
  if (!audit?.card.length) return null;
  const findings = audit.findings.length > 0 && `, with ${plural(audit.findings.length, "finding")}`;
  return el("a", { href: address({ card: bot + 1 }) }, "Convention card", findings);
}

export function findingsNotice() {
  const links = data.audits.bots.flatMap((audit, bot) =>
    audit?.findings.length ? [el("a", { href: address({ card: bot + 1 }) }, el("bdi", bots[bot].name))] : [],
  );
  const listed = links.map((link, place) => [place > 0 && ", ", link]);
  return (
    links.length > 0 && notice("Some calls were regularly something other than the opponents were told: ", listed, ".")
  );
}

/** The convention card that a bot's calls show. A person has none. @param {number} bot */
export function cardAsPlayed(bot) {
  const { bots: audits, units } = data.audits;
  const audit = audits[bot];
  return (
    audit && [
      units !== null && note(`This is from the first ${plural(units, run.unitNoun)} of each match.`),
      conventionCard(audit, addressOf),
    ]
  );
}

/** @param {number} bot @returns {Page | undefined} */
export function cardPage(bot) {
  const asPlayed = cardAsPlayed(bot);
  if (!asPlayed) return undefined;
  const { name, system } = bots[bot];
  const content = [
    el(
      ".title",
      el("h1", el("bdi", name), ": convention card as played"),
      system && el("p.quiet", el("span", "Declared system: ", el("bdi", printable(system)))),
    ),
    asPlayed,
  ];
  return { title: `${name}: convention card`, trail: el("a", { href: "#run" }, runName()), content };
}
