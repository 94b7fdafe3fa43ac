// @ts-check
/* What is said beside a replay: of the action just made, and of all those with a note, a fault or a cost. */

import { faultText } from "./faults.js";
import { botAt, matchOf, run } from "./run.js";
import { actionName, isOpen, shownCalls } from "./story.js";
import { better, choices } from "./values.js";
import { el, fill, WORDS } from "./widget.js";

/** @param {Action} action @param {string} viewer */
function remarks(action, viewer, { inBrief = false }) {
  const { faults, lost, cost, note, by } = action;
  const isOwn = !viewer || viewer === by;
  return [
    ...faults.map((fault) =>
      el(".charged", faultText(fault, { inBrief }), !inBrief && el("div.quiet", "The referee acted for the seat.")),
    ),
    lost &&
      el("p", el("span.lost", `Gives away ${lost === 1 ? "a trick" : `${lost} tricks`}. `), isOwn && better(action)),
    cost && el("p", el("span.lost", `The bidding cost this side ${cost}.`)),
    note && isOwn && el("p.private", note),
  ].filter(Boolean);
}

/** Which part of a composed bot chose it. @param {Story} story @param {Action} action */
function chooser({ unit, room }, { by, isCard }) {
  const { name, roles } = botAt(matchOf(unit), room, by);
  const role =
    roles.partner !== undefined && "SW".includes(by) ? "partner" : isCard && roles.cards !== undefined && "cards";
  if (!isCard && run.settings.play_only) return el("span.quiet", " · a given auction");
  return role && el("span.quiet", " · by ", el("bdi", `${name}.${role}`));
}

/** @param {Story} story @param {number} step @param {string} viewer @param {boolean} withValues */
export function caption(story, step, viewer, withValues) {
  const { calls, actions, deal } = story;
  const action = actions[step - 1];
  if (!action) return el("p", step ? "The result, with the hands as they were dealt" : "Before the first call");
  const [who, place] = [WORDS.seats[action.seat], step - calls.length - 1];
  const opening = action.isCard
    ? `Trick ${Math.floor(place / 4) + 1}: ${who} ${place % 4 ? "plays" : "leads"} `
    : `${step === calls.length ? "End of the auction: " : ""}${who} calls `;
  const [{ explanation }] = shownCalls([action], viewer);
  return [
    el("p", opening, el("b", actionName(action)), explanation && ` (${explanation})`, chooser(story, action)),
    remarks(action, viewer, {}),
    // The legal cards would give away a hand that was closed.
    withValues && isOpen(story, step, viewer, action.seat) && choices(deal, action),
  ];
}

/** @param {Story} story @param {(step: number) => void} go */
export function commentary({ actions, deal }, go) {
  const element = el("section.bt-paper.commentary");
  /** @param {number} step @param {string} viewer */
  function show(step, viewer) {
    // One seat's view tells nothing of what is still to come.
    const told = actions.filter((action) => remarks(action, viewer, {}).length && (!viewer || action.step <= step));
    const entries = told.map((action) =>
      el(
        "button",
        { type: "button", "aria-current": action.step === step && "step", onclick: () => go(action.step) },
        el("b", el("small", action.seat), actionName(action)),
        el("div", remarks(action, viewer, { inBrief: true })),
      ),
    );
    const loose = deal.faults.filter((fault) => !actions[fault.action ?? -1]);
    const list = el(
      ".entries",
      entries,
      loose.map((fault) => el(".charged", `${WORDS.seats[fault.seat]}, outside a turn: `, faultText(fault))),
    );
    const hadFocus = element.contains(document.activeElement);
    fill(element, el("h3", "Notes"), list);
    element.hidden = !list.children.length;
    const reached = entries[told.findLastIndex((action) => action.step <= step)];
    if (reached) list.scrollTop = reached.offsetTop - list.clientHeight / 2;
    if (hadFocus) reached?.focus({ preventScroll: true });
  }
  return { element, show };
}
