/* The live page: draws each state that the table sends, and sends back the player's choices. It knows no rules. */

import { setClock } from "./clock.js";
import { find } from "./dom.js";
import { isDeliberate } from "./double-click.js";
import { keepEnding, keptEnding, prepareToKeep } from "./keeping.js";
import { onKey } from "./keys.js";
import { connectToTable } from "./link.js";
import { buildPage } from "./page.js";
import { withinDeal } from "./review.js";
import { LANGUAGES, settings } from "./settings.js";
import { isRedealt } from "./status.js";

const REDEAL_MILLISECONDS = 6000;
// In the box: the `level` shown and the one `typed`, and the calls `pointed` at and `picked` to be confirmed.
// `asked` is a place in the auction, and `step` the review's.
const AFRESH = { level: null, typed: null, pointed: null, picked: null, asked: null, step: null };

let words, page, state = keptEnding(), line = "up", looking = AFRESH, timer = 0, usesKeys = false;

const isOver = () => Boolean(state?.result?.isLast);
// With the line down, nothing can be chosen.
const shown = () => (!state || (line === "up" && !state.closed) ? state : { ...state, turn: null, awaited: [] });

// If they do not all fit, the last counts most.
function reveal(...selectors) {
  for (const selector of selectors) find(selector)?.scrollIntoView({ block: "nearest" });
}

// The felt, and below it whatever the player has to read or press.
const revealTable = () => reveal(".bt-felt", ".bt-bottom", ".late", ".box, .result");

const actions = {
  choose: (choice) => state.turn && isDeliberate() && send({ choose: choice, turn: state.turn.name }),
  confirm: () => actions.choose(looking.picked),
  ask: (what) => state.turn && send({ [what]: state.turn.name }),
  askForNext: () => state.result && isDeliberate() && send({ next: state.result.name }),
  look(change) {
    looking = { ...looking, ...change };
    draw();
  },
  toggleReview() {
    actions.look({ step: looking.step === null ? 0 : null });
    reveal(".slips", ".par");
  },
  goTo(step) {
    actions.look({ step: withinDeal(state.review, step) });
    reveal(".bt-top", ".stepper");
  },
  onLevel: (level) => actions.look({ level, typed: null, picked: null }),
  onCall: (call) => (settings.confirmCalls && looking.picked !== call ? actions.look({ picked: call, asked: null }) : actions.choose(call)),
  onCallMade: (place) => actions.look({ asked: place === looking.asked ? null : place, picked: null }),
  onPoint(pointed) {
    if (pointed === looking.pointed) return;
    looking = { ...looking, pointed };
    page.drawMeaning(shown(), looking);
  },
  onSetting(name) {
    if (name === "pace") send({ pace: settings.pace });
    if (name === "playLoneCards") planAhead();
    if (name === "confirmCalls") actions.look({ picked: null });
    if (name !== "language") return;
    build();
    page.help.showModal();
  },
};

function build() {
  words = LANGUAGES[settings.language];
  page = buildPage(words, actions);
  draw();
}

function draw() {
  page.draw(shown(), looking, isOver() ? "" : state?.closed ? words.stopped : line === "up" ? "" : words[line]);
}

// What the page does by itself. It does so again and again, in case the line is down just then.
function planAhead() {
  clearInterval(timer);
  if (settings.playLoneCards && state?.turn?.legal.length === 1 && state.position.contract) {
    timer = setInterval(() => actions.choose(state.turn.legal[0]), 100 + 500 * settings.pace);
  } else if (state && isRedealt(state) && !isOver()) {
    timer = setInterval(() => looking.step === null && actions.askForNext(), REDEAL_MILLISECONDS);
  }
}

function onState(next, thinking) {
  setClock(next.clock && next.turn && !next.closed ? next.clock - thinking : null);
  if (JSON.stringify(next) === JSON.stringify(state)) return;
  const hasMoved = next.turn?.name !== state?.turn?.name || next.result?.name !== state?.result?.name;
  const isNewHint = next.turn?.hint && (hasMoved || !state.turn.hint);
  const isNewVerdict = next.turn?.verdict && next.turn.verdict !== state?.turn?.verdict;
  const isNewlyLate = next.late && !state?.late;
  // A call that was asked about stays explained until the player has chosen, or the deal changes.
  if (hasMoved) looking = { ...AFRESH, asked: state?.turn || state?.result || next.result ? null : looking.asked };
  if (isNewHint) looking = { ...looking, level: next.turn.hint.choice[0], typed: null, picked: null };
  state = next;
  draw();
  planAhead();
  if (isOver()) keepEnding(state);
  if (page.help.open) return;
  if (isNewHint || isNewVerdict) reveal(".notice");
  else if ((hasMoved && (state.turn || state.result)) || isNewlyLate) revealTable();
  else return;
  if (usesKeys) find(isNewHint ? "button[data-mark=hint]:not(.bt-call)" : "button.bt-card, .level[aria-pressed=true], .next")?.focus();
}

function onLine(news) {
  line = news;
  if (line === "up") send({ pace: settings.pace });
  draw();
}

build();
const send = state?.review ? () => {} : connectToTable({ onState, onLine });
if (!isOver()) prepareToKeep();
// A phone that is turned keeps its place on the page, which in the other layout could hide dummy under the header.
matchMedia("(orientation: portrait)").addEventListener("change", () => {
  scrollTo(0, 0);
  revealTable();
});
document.addEventListener("pointerdown", () => { usesKeys = false; });
document.addEventListener("keydown", (event) => {
  usesKeys = true;
  if (onKey(event, shown(), looking, words, actions)) event.preventDefault();
});
