// @ts-check
/* The small parts that the pages share. */

import { entrantAddress } from "./address.js";
import { bots, data, run } from "./run.js";
import { number } from "./text.js";
import { el } from "./widget.js";

/** @type {(text: string, kind?: string, title?: string) => HTMLElement} */
export const badge = (text, kind = "plain", title = "") => el(`span.badge.${kind}`, { title }, text);
/** @param {Content[]} text */
export const note = (...text) => el("p.note", text);
/** @param {Content[]} text */
export const notice = (...text) => el("p.note.notice", text);
/** @param {Content} title @param {Content[]} content */
export const card = (title, ...content) => el("section.card", el("h2", title), content);
/** A name that is cut short where it lacks room. @param {string} name */
export const clipped = (name) => el("bdi.clipped", { title: name }, name);

/** A bot's name, which leads to its own page. The players at one table have none. @param {number} bot */
export const entrantLink = (bot) =>
  run.oneTable ? clipped(bots[bot].name) : el("a.entrant-link", { href: entrantAddress(bot) }, clipped(bots[bot].name));

/** What is shown beside a bot's name wherever its results are. @param {number} bot */
export function botBadges(bot) {
  const why = "It was not confined, so the referee could not keep its seats apart.";
  return bots[bot].trusted && badge("trusted", "warning", why);
}

/** @param {number} bot @param {Content[]} badges */
export const botName = (bot, ...badges) => el("span.bot", entrantLink(bot), botBadges(bot), badges);

/** A link that saves one of a site's files under the event's name. @param {Download} file @param {Content[]} content */
export const downloadLink = (file, ...content) => el("a.download", { href: file.path, download: file.name }, content);

/** @param {[string, Content][]} pairs */
export const facts = (pairs) =>
  el(
    "dl",
    pairs.map(([term, value]) => Boolean(value) && [el("dt", term), el("dd", value)]),
  );

export const filesAdvice = () =>
  data.commands
    ? [
        "The others are in the folder ",
        el("code", "report-deals"),
        ", which must be beside this page. If the report has been written again, reload it; if the folder is lost, ",
        el("code", data.commands.report),
        " makes it again.",
      ]
    : "The others could not be loaded. Reload the page: the site may have been updated.";

/**
 * Fills `holder` with some items, and gives the button for more.
 * @template T
 * @param {HTMLElement} holder @param {T[]} items @param {(item: T, place: number) => Content} draw @param {number} size
 */
export function paged(holder, items, draw, size) {
  let shown = 0;
  const more = el("button.more", { type: "button", onclick: () => grow(4 * size) });
  /** @param {number} count */
  function grow(count) {
    const drawn = items.slice(shown, shown + count).map((item, place) => draw(item, shown + place));
    holder.append(...el("div", drawn).childNodes);
    shown += count;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    more.hidden = shown >= items.length;
  }
  grow(size);
  return more;
}

/**
 * With `link`, a click anywhere on a row follows the first link in it.
 * @template T
 * @param {T[]} items @param {(Column<T> | false)[]} columns
 */
export function grid(items, columns, { link = false, size = 64 } = {}) {
  const used = columns.filter((column) => column !== false);
  /** @param {MouseEvent} event */
  const onclick = ({ target }) =>
    target instanceof Element && !target.closest("a") && target.closest("tr")?.querySelector("a")?.click();
  /** @param {T} item @param {number} place */
  const row = (item, place) =>
    el(
      link ? "tr.linked" : "tr",
      used.map(({ cell, classes = "" }) => el(`td${classes}`, cell(item, place))),
    );
  const body = el("tbody", link ? { onclick } : {});
  const more = paged(body, items, row, size);
  const heads = used.map(({ head, classes = "", sorted }) =>
    el(`th${classes}`, { scope: "col", "aria-sort": sorted }, head),
  );
  return el("div", el(".scroll", el("table.grid", el("thead", el("tr", heads)), body)), more);
}
