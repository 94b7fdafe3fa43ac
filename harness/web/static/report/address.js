// @ts-check
/* The address says all that is shown: an entrant, a match, a unit and its replay, or a list with its filters. */

import { bots, matches } from "./run.js";

/** @typedef {Record<string, string | number | false | null | undefined>} Wanted */

/** @type {(hash?: string) => Place} */
export const placeOf = (hash = location.hash) =>
  Object.fromEntries([...new URLSearchParams(hash.slice(1))].filter(([, value]) => value));

/** @param {Wanted} place */
export function address(place) {
  const given = Object.entries(place).filter(([, value]) => value || value === 0);
  return `#${new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString() || "run"}`;
}

/** @type {(row: { match: number, unit: number }, more?: Wanted) => string} */
export const unitAddress = ({ match, unit }, more) => address({ match, unit, ...more });

/** A run of one match has one page for both. @type {(match: Match, more?: Wanted) => string} */
export const matchAddress = (match, more) => address({ match: matches.length > 1 && match.number, ...more });

/** @param {number} bot */
export const entrantAddress = (bot) => address({ entrant: bots[bot].name });

/** @type {(text: string | undefined) => number | undefined} */
export const whole = (text) => (/^\d{1,9}$/.test(text ?? "") ? Number(text) : undefined);

let wanted = "";
let retry = 0;

/** The address of what is shown, which the address bar may be about to leave. */
export const shownAddress = () => wanted;

/** For when the address has changed, and the page is to follow it. */
export function arrive() {
  clearTimeout(retry);
  wanted = address(placeOf());
}

/** For when the page has changed, and the address is to follow it, with no new step for Back. @param {string} hash */
export function follow(hash) {
  clearTimeout(retry);
  wanted = hash;
  if (location.hash === hash) return;
  // A browser ignores or refuses too many changes in a row, as from a key that is held down.
  retry = setTimeout(() => follow(hash), 1000);
  try {
    history.replaceState(history.state, "", hash);
  } catch {}
  if (location.hash === hash) clearTimeout(retry);
}
