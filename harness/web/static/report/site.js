// @ts-check
/* The front page of a published site: the result first, for a spectator who knows bridge and nothing of the harness. */

import { explainCard } from "./explain.js";
import { matchCard } from "./matches.js";
import { outcomeCard } from "./outcome.js";
import { formatInWords, listing, swingsCard } from "./overview.js";
import { card, downloadLink, facts, note } from "./parts.js";
import { bots, data, matches, run, runName } from "./run.js";
import { scheduleCard } from "./schedule.js";
import { bracketCard, rulingsCard } from "./stages.js";
import { crossTable, standingsCard } from "./standings.js";
import { dateAndTime, plural } from "./text.js";
import { allRows } from "./units.js";
import { el, fill } from "./widget.js";

/** @param {Site} site */
function downloadsCard(site) {
  const files = site.downloads.filter((file) => file.match === null);
  return card(
    "Downloads",
    matches.some((match) => match.shown > 0)
      ? el(
          ".downloads",
          files.map((file) => downloadLink(file, el("b", file.name), el("span", file.about))),
        )
      : note(`There is nothing to download until the first ${run.unitNoun}s are shown.`),
    site.downloads.length > files.length && note("Each match's page also has a LIN file, for Bridge Base's viewers."),
  );
}

/** @param {Site} site */
function aboutCard(site) {
  const proof = run.finished
    ? "The full record now reveals the seed, so anyone can check every deal and every score."
    : "The seed is revealed when the event ends, so that anyone can then check every deal and every score.";
  return card(
    "About this event",
    el(
      "p",
      "The players are computer programs. ",
      !run.oneTable && "Each match is played in two rooms on the same cards, so the luck of the deal cancels. ",
      el("a", { href: "report.html" }, "The detailed report"),
      ` has a search of every ${run.unitNoun}, the statistics and the thinking times.`,
    ),
    facts([
      ["Began", dateAndTime(run.started)],
      ["Last updated", dateAndTime(site.published)],
      ["Left out", data.leftOut.map(({ name }) => `${name}, which could not be started`).join("; ")],
      ["Changed", data.changes.map(({ bot, time }) => `${bots[bot].name}, on ${dateAndTime(time)}`).join("; ")],
      ["Deals", site.hasGivenDeals ? "Chosen by the organiser." : `Dealt from a secret seed. ${proof}`],
      ["Seed's hash", el("code", run.seedHash)],
    ]),
  );
}

/** @param {Site} site @param {Place} place @returns {Page} */
export function sitePage(site, place) {
  const summary = [!run.oneTable && plural(bots.length, "entrant"), ...formatInWords()];
  const title = el(".title", el("h1", runName()), el("p.quiet", summary.filter(Boolean).join(" · ")));
  const [rulings, ending] = [data.rulings.length > 0 && rulingsCard(), [downloadsCard(site), aboutCard(site)]];
  if (matches.length === 1) {
    const [only] = matches;
    const { element, enter } = listing(only, place);
    const result = [!run.oneTable && outcomeCard(site), data.bracket.length > 0 && bracketCard(), matchCard(only)];
    return { title: runName(), content: [title, result, rulings, explainCard(only), element, ending], enter };
  }
  const swings = el(".stack");
  allRows().then((rows) => fill(swings, swingsCard(rows, true)));
  const content = [
    title,
    outcomeCard(site),
    data.bracket.length > 0 && bracketCard(),
    el(bots.length > 6 ? ".stack" : ".pair", standingsCard(), crossTable()),
    rulings,
    scheduleCard(),
    swings,
    ending,
  ];
  return { title: runName(), content };
}
