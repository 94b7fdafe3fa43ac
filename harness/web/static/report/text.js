// @ts-check
/* Numbers and words. */

/** @type {(value: number, places?: number) => string} */
export const number = (value, places = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: places, maximumFractionDigits: places }).replace("-", "−");

/** @type {(value: number, places?: number) => string} */
export const signed = (value, places) => (value > 0 ? "+" : "") + number(value || 0, places);

/** @type {(count: number, noun: string) => string} */
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : noun.endsWith("ch") ? "es" : "s"}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} place */
export function ordinal(place) {
  const rule = new Intl.PluralRules("en", { type: "ordinal" }).select(place);
  return `${place}${{ one: "st", two: "nd", few: "rd" }[/** @type {string} */ (rule)] ?? "th"}`;
}

/** A logged time in the reader's own zone, such as "1 March 2026 at 10:30 CET". @param {string} logged */
export function dateAndTime(logged) {
  const time = new Date(logged);
  if (Number.isNaN(time.getTime())) return logged;
  const date = time.toLocaleDateString("en-GB", { dateStyle: "long" });
  return `${date} at ${time.toLocaleTimeString("en-GB", { hour: "2-digit", minute: "2-digit", timeZoneName: "short" })}`;
}

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds >= 120) return `${number(seconds / 60, 1)} min`;
  if (seconds >= 1) return `${number(seconds, 2)} s`;
  return seconds >= 0.001 ? `${number(seconds * 1e3, 1)} ms` : `${number(seconds * 1e6)} µs`;
}

/** A bot's text, with control codes and direction overrides spelt out as harness/common/text.py does. @param {string} text */
export function printable(text) {
  /** @param {string} found */
  const spelt = (found) => {
    const code = found.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  };
  const plain = text.replaceAll("\r\n", "\n").replaceAll("\t", "    ");
  return plain.replace(/(?!\n)[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, spelt);
}
