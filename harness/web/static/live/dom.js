/* What every part of the page draws with. */

export const { el } = BridgeTable;

/** @type {(selector: string) => HTMLElement | null} */
export const find = (selector) => document.querySelector(selector);
export const fill = (element, ...children) => element.replaceChildren(...children.flat().filter(Boolean));
export const button = (key, label, onclick, more = {}) => el(`button.${key}`, { "data-key": key, onclick, ...more }, label);

// A screen reader would repeat text that is merely set again.
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const isCard = (choice) => /^[SHDC].$/.test(choice);
export const named = (choice, words) => (isCard(choice) ? BridgeTable.cardName : BridgeTable.call)(choice, words.table);

// A bot's words come as { en, fr }, with no French where nothing of them is understood.
export const translated = (text, words) => text[words.code] ?? text.en;
