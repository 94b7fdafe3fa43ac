// @ts-check
/* Shows the page that the address names. */

import { arrive, placeOf, shownAddress, unitAddress, whole } from "./address.js";
import { unitPage } from "./board.js";
import { cardPage } from "./disclosure.js";
import { entrantPage } from "./entrant.js";
import { matchPage, runPage } from "./overview.js";
import { filesAdvice, notice } from "./parts.js";
import { bots, data, matches, run } from "./run.js";
import { sitePage } from "./site.js";
import { findUnit } from "./units.js";
import { el, fill } from "./widget.js";

const PAGES_KEPT = 8;
/** Lists as they were left, by address, so that Back finds each as it was. @type {Map<string, { page: Page, top: number }>} */
const left = new Map();
/** @type {Page | undefined} */
let shown;
let visits = 0;

/** @param {Place} place */
const frontPage = (place) => (data.site?.isFront ? sitePage(data.site, place) : runPage(place));

/** The link at the top left. On a published site it leads to the results. */
function brand() {
  const href = data.site && !data.site.isFront ? "index.html" : "#run";
  return el(
    "a.brand",
    { href },
    el("span", { "aria-hidden": "true" }, "♠\ufe0e"),
    data.site ? " Results" : " bridge-harness",
  );
}

/** @param {Place} place @returns {Promise<Page>} */
async function pageAt(place) {
  const card = cardPage((whole(place.card) ?? 0) - 1);
  if (card) return card;
  const entrant = bots.findIndex((bot) => bot.name === place.entrant);
  if (entrant >= 0 && !run.oneTable) return entrantPage(entrant);
  const match = matches[(whole(place.match) ?? (matches.length === 1 ? 1 : 0)) - 1];
  const number = whole(place.unit) ?? 0;
  const wasPlayed = match && number > 0 && number <= match.shown;
  const unit = wasPlayed && (await findUnit(match.number, number));
  if (unit) return unitPage(unit, place);
  const page = match && matches.length > 1 && !data.comparison ? matchPage(match, place) : frontPage(place);
  if (!place.unit) return page;
  if (wasPlayed && data.comparison && !data.files)
    return { ...page, content: [notice("Both versions bid that board alike, so it was not kept."), page.content] };
  const why = wasPlayed
    ? [`This page holds only some ${run.unitNoun}s, and not that one. `, filesAdvice()]
    : `No such ${run.unitNoun} counts in this run.`;
  return { ...page, content: [notice(why), page.content] };
}

async function route() {
  const [visit, before] = [++visits, shown];
  shown?.leave?.();
  if (shown && !shown.unit) {
    left.delete(shownAddress());
    left.set(shownAddress(), { page: shown, top: scrollY });
  }
  for (const oldest of [...left.keys()].slice(0, -PAGES_KEPT)) left.delete(oldest);
  shown = undefined;
  arrive();
  // A link from a chart leads to its list, wherever that page was left before.
  const kept = history.state || before?.unit ? left.get(shownAddress()) : undefined;
  if (!placeOf().unit) history.replaceState("visited", "");
  // Its list may go on to another address.
  left.delete(shownAddress());
  const page = kept?.page ?? (await pageAt(placeOf()));
  if (visit !== visits) return;
  shown = page;
  fill(root, el("header", el("nav.trail", brand(), page.trail)), el("main", page.content));
  document.title = page.title;
  page.enter?.(before?.unit);
  scrollTo(0, kept?.top ?? 0);
}

const root = /** @type {HTMLElement} */ (document.getElementById("page"));
addEventListener("hashchange", route);
addEventListener("click", ({ target }) => {
  // The browser does nothing for a link to where it is.
  if (shown?.unit || !(target instanceof Element) || target.closest("a")?.hash !== (location.hash || "#run")) return;
  history.replaceState(null, "");
  route();
});
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey || event.altKey) && shown?.onKey?.(event)) event.preventDefault();
});
history.scrollRestoration = "manual";
if (data.opensAt && !location.hash)
  history.replaceState(null, "", unitAddress({ match: data.opensAt[0], unit: data.opensAt[1] }));
route();
