// @ts-check
/* The list of a match's units or of the run's, with its filters, its order and its page all in the address. */

import { address, follow, matchAddress, placeOf, unitAddress, whole } from "./address.js";
import { columnsFor, sortedBy } from "./columns.js";
import { inWords, menusFor, ourTeam, testFor, understood, WORDED_KEYS } from "./filters.js";
import { goToForm, leastField, menuField, pager } from "./list-controls.js";
import { filesAdvice, grid, note, notice } from "./parts.js";
import { bots, data, MARGIN, matches, matchOf, PARTS, run, teamName } from "./run.js";
import { capital, number, plural, signed, sum } from "./text.js";
import { el, fill } from "./widget.js";

const PAGE_SIZE = 50;

/** The list that was last on the screen. A unit's page steps through it, and links back to it. */
export const lastList = { address: "", rows: /** @type {Row[]} */ ([]), isChosen: false };

let revealsRow = false;

/** Makes the list that is entered next scroll to the unit that was being shown. */
export function revealRowOnReturn() {
  revealsRow = true;
}

/** The address of the list's page that holds a unit. @param {Row} unit @param {number} at Its place in `lastList`, or -1. */
export function listAddress(unit, at) {
  /** @param {number} place */
  const pageOf = (place) => place >= PAGE_SIZE && Math.floor(place / PAGE_SIZE) + 1;
  if (at >= 0) return address({ ...placeOf(lastList.address), page: pageOf(at) });
  return String(history.state?.list ?? matchAddress(matchOf(unit), { page: pageOf(unit.unit - 1) }));
}

/** @param {Row[]} found @param {Row[]} rows @param {Place} filters @param {Match | undefined} match */
function summary(found, rows, filters, match) {
  const count = `${found.length < rows.length ? `${number(found.length)} of ` : ""}${plural(rows.length, run.unitNoun)}`;
  const name = match ? teamName(match, 0) : bots[Number(filters.bot)]?.name;
  if (!name || !found.length) return el("b", count);
  /** @param {Row} row */
  const ours = (row) =>
    ((filters.part ? row.parts?.[filters.part] : row.margin) ?? 0) * (ourTeam(row, filters) ? -1 : 1);
  const where = filters.part ? ` in the ${PARTS[filters.part]}` : "";
  return [
    el("b", count),
    el("span.quiet", ` · ${signed(sum(found.map(ours)))} ${MARGIN}s${where} for `, el("bdi", name)),
  ];
}

/** @param {Row[]} rows @param {Match | undefined} match @param {Place} place */
export function unitList(rows, match, place) {
  const has = { hasFaults: rows.some((row) => row.faults), hasGiven: rows.some((row) => row.given) };
  const [fields, status, results, toggle] = [
    el(".filters"),
    el("p.found", { role: "status" }),
    el("div"),
    el("summary"),
  ];
  const panel = /** @type {HTMLDetailsElement} */ (el("details.filtering", { open: innerWidth > 620 }, toggle, fields));
  const least = leastField(change);
  let listed = { ...lastList };
  least.input.value = String(whole(place.least) ?? "");

  /** @param {Place} changes */
  function change(changes) {
    place = { ...place, page: "", ...changes };
    draw();
    follow(listed.address);
  }

  /** @param {number} board */
  function goTo(board) {
    const found = rows.filter(
      testFor(understood({ bot: place.bot, board: String(board) }, menusFor(match, place, has))),
    );
    if (!found.length || found[0].board !== board) return false;
    if (found.length === 1) location.assign(unitAddress(found[0]));
    else clear({ bot: place.bot, board: String(board) });
    return true;
  }

  /** @param {Place} kept */
  function clear(kept) {
    place = { sort: place.sort };
    least.input.value = "";
    change(kept);
  }

  /** @param {Place} filters @param {import("./filters.js").Menu[]} menus */
  function drawFilters(filters, menus) {
    const count = Object.keys(filters).filter((key) => !WORDED_KEYS.includes(key)).length;
    const drawn = menus.map((menu) => menuField(menu, filters, change));
    const after = menus.findIndex((menu) => menu.key === "swing") + 1;
    toggle.textContent = count ? `Filters (${count})` : "Filters";
    least.field.classList.toggle("set", "least" in filters);
    if (!least.field.parentNode) fields.append(least.field);
    for (const field of [...fields.children]) if (field !== least.field) field.remove();
    least.field.before(...drawn.slice(0, after));
    least.field.after(...drawn.slice(after));
  }

  function draw() {
    const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-focus");
    const menus = menusFor(match, place, has);
    const filters = understood(place, menus);
    const columns = columnsFor(rows, filters, { named: !match });
    const order = columns.find(({ key }) => [key, `-${key}`].includes(place.sort));
    const falls = order !== undefined && place.sort[0] === "-";
    const passing = rows.filter(testFor(filters));
    const found = order ? sortedBy(passing, order.rank, falls) : passing;
    const pages = Math.ceil(found.length / PAGE_SIZE);
    const page = Math.max(1, Math.min(pages, whole(place.page) ?? 1));
    const wanted = { ...filters, sort: order && place.sort, page: page > 1 && page };
    const isFiltered = Object.keys(filters).length > 0;
    listed = {
      address: match ? matchAddress(match, wanted) : address(wanted),
      rows: found,
      isChosen: isFiltered || Boolean(order),
    };
    Object.assign(lastList, listed);

    const heads = columns.map((column) => {
      const isOrder = column === (order ?? columns[match ? 0 : 1]);
      const onclick = () => change({ sort: ((isOrder ? falls : column.rises) ? "" : "-") + column.key });
      const head = el("button.sort", { type: "button", "data-focus": `sort-${column.key}`, onclick }, column.head);
      return { ...column, head, sorted: isOrder && (falls ? "descending" : "ascending") };
    });
    /** @param {number} to */
    const turnTo = (to) => {
      change({ page: String(to) });
      status.scrollIntoView({ block: "nearest" });
    };
    const unword = () => change(Object.fromEntries(WORDED_KEYS.map((key) => [key, ""])));
    const worded = inWords(filters, match);
    drawFilters(filters, menus);
    fill(
      status,
      el("span", summary(found, rows, filters, match)),
      worded && el("button.chip", { type: "button", title: "Remove this filter", onclick: unword }, worded, " ×"),
      isFiltered && el("button.clear", { type: "button", onclick: () => clear({}) }, "Clear filters"),
    );
    const shown = found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
    const nothing = el("p.nothing", `No ${run.unitNoun} passes all of these filters.`);
    fill(results, found.length ? grid(shown, heads, { link: true }) : nothing, pages > 1 && pager(page, pages, turnTo));
    if (focused)
      element.querySelector(/** @type {"button"} */ (`[data-focus=${focused}]`))?.focus({ preventScroll: true });
  }

  const played = sum((match ? [match] : matches).map((each) => each.listed));
  const home = match ? teamName(match, 0) : "The first bot of a match";
  const element = el(
    "section.card.list",
    el(".list-head", el("h2", data.comparison ? "Boards that differ" : `${capital(run.unitNoun)}s`), goToForm(goTo)),
    rows.length < played &&
      notice(`This page holds ${number(rows.length)} of ${plural(played, run.unitNoun)}. `, filesAdvice()),
    panel,
    status,
    results,
    !run.oneTable && note(el("bdi", home), " is North-South in the open room, and East-West in the closed room."),
  );
  draw();

  /** Marks the row of the unit that was looked at, and gives it. @param {Row} [from] */
  function enter(from) {
    Object.assign(lastList, listed);
    results.querySelector(".seen")?.classList.remove("seen");
    const link = from && results.querySelector(/** @type {"a"} */ (`a[href="${unitAddress(from)}"]`));
    link?.closest("tr")?.classList.add("seen");
    link?.focus({ preventScroll: true });
    const { top = 0, bottom = 0 } = link?.getBoundingClientRect() ?? {};
    if (revealsRow && (top < 0 || bottom > innerHeight)) link?.scrollIntoView({ block: "center" });
    revealsRow = false;
    return link;
  }
  return { element, enter, isChosen: listed.isChosen || "page" in place };
}
