/* Builds the page, and draws the table's state on it. `looking` is what the player is doing that the table is not told. */

import { biddingBox, explainedAuction, latestMeanings, meaningShown, systems } from "./bidding.js";
import { clock } from "./clock.js";
import { button, el, fill, say } from "./dom.js";
import { helpPanel } from "./help.js";
import { findings, positionAt, stepper } from "./review.js";
import { scoreLines, sheet, totals } from "./score.js";
import { sideOf } from "./seats.js";
import { isTouch, settings } from "./settings.js";
import { heading, isRedealt, message, notices, playerNames, status, timedOut } from "./status.js";

// Until the first deal.
const EMPTY_TABLE = { dealer: "N", vulnerability: "None", hands: {} };

function felt(state, looking, words) {
  const { position, turn, seat } = state;
  const base = { bottom: seat, ours: sideOf(seat), players: playerNames(state, words) };
  if (!position) return { ...EMPTY_TABLE, ...base, message: status(state, words) };
  return {
    ...position,
    ...base,
    // Every deal of a rubber has the rubber's number, which the heading gives.
    board: state.format === "rubber" ? null : position.board,
    auction: explainedAuction(position, looking.asked, words),
    playable: turn?.legal,
    marks: turn?.hint && { [turn.hint.choice]: "hint" },
    message: message(state, words),
    sheet: sheet(state, words),
    ...(looking.step !== null && positionAt(state, looking.step)),
  };
}

function choices(state, looking, words, actions) {
  const { position, result, awaited, seat, format } = state;
  if (!result) return position && !position.contract && biddingBox(state, looking, words, actions);
  const isReviewing = looking.step !== null;
  const next = isRedealt(state) ? words.redeal : result.endsUnit ? words.next[format] : words.nextDeal;
  return el(
    ".result",
    isReviewing ? stepper(state, looking.step, words, actions.goTo) : scoreLines(state, words),
    el(
      ".onward",
      button("review", isReviewing ? words.closeReview : words.review, actions.toggleReview, { disabled: !state.review }),
      !result.isLast && awaited.includes(seat) && button("next", next, actions.askForNext),
    ),
  );
}

export function buildPage(words, actions) {
  const help = helpPanel(words, actions.onSetting);
  const parts = {
    heading: el("h1"),
    totals: el(".totals"),
    trouble: el("p.trouble", { role: "alert" }),
    resumed: el("p.resumed", { role: "status" }),
    status: el("p.status", { role: "status" }),
    timedOut: el(".timed-out", { "aria-live": "polite" }),
    meaning: el("p.meaning", { "aria-live": "polite" }),
    confirm: button("confirm", words.confirm, actions.confirm),
    claim: button("claim", words.claim, () => actions.ask("claim")),
    hint: button("hint", words.hint, () => actions.ask("hint")),
    notice: el(".notice", { "aria-live": "polite" }),
    choices: el(".choices"),
    spoken: el("p.unseen", { "aria-live": "polite" }),
    findings: el(".reviewed"),
  };
  const main = el("main");
  const header = el("header", el(".inner", parts.heading, clock, parts.totals, button("open-help", words.help, () => help.showModal())));
  document.documentElement.lang = words.code;
  clock.setAttribute("aria-label", words.timeLeft);
  fill(document.body, header, parts.trouble, parts.resumed, main, parts.spoken, help);
  const table = BridgeTable.create(main, { words: words.table, onCard: actions.choose, onCall: actions.onCallMade });
  const tip = el("p.tip", isTouch ? words.tapForMeaning : words.pointForMeaning);
  const prompt = el(".prompt", el(".words", parts.status, parts.timedOut, parts.meaning, tip), parts.confirm, parts.claim, parts.hint);
  table.controls.append(prompt, parts.choices, parts.notice);
  table.panel.parentElement.prepend(parts.findings);

  const drawMeaning = (state, looking) => fill(parts.meaning, meaningShown(state, looking, words));

  function draw(state, looking, trouble) {
    say(parts.trouble, trouble);
    const phase = !state?.position ? "waiting" : state.result ? "result" : state.position.contract ? "play" : "auction";
    Object.assign(document.body.dataset, { phase, turn: state?.turn?.name ?? "" });
    if (!state) return;
    const { turn, position } = state;
    const focused = document.activeElement.getAttribute("data-key");
    table.show(felt(state, looking, words));
    fill(parts.heading, heading(state, words));
    say(parts.resumed, state.resumed ? words.resumed : "");
    say(parts.status, status(state, words));
    say(parts.spoken, position?.latest ? `${words.table.seats[position.latest.seat]}, ${BridgeTable.spoken(position.latest.choice, words.table)}` : "");
    fill(parts.totals, totals(state, words));
    fill(parts.choices, choices(state, looking, words, actions), latestMeanings(state, words));
    fill(parts.timedOut, timedOut(state, words));
    fill(parts.notice, notices(state, words));
    fill(parts.findings, looking.step !== null && findings(state, looking.step, words, actions.goTo));
    fill(table.panel, systems(state, words));
    drawMeaning(state, looking);
    // Unless calls are confirmed, a tap in the box makes one.
    tip.hidden = isTouch && !settings.confirmCalls;
    parts.confirm.hidden = !(turn && looking.picked);
    parts.hint.disabled = !turn;
    parts.claim.disabled = !turn?.mayClaim;
    document.title = `${turn ? "● " : ""}Bridge · ${words.table.seats[state.seat]}`;
    // Of two buttons with one key, the hidden one takes no focus.
    for (const each of focused ? main.querySelectorAll(`[data-key="${focused}"]`) : []) each.focus({ preventScroll: true });
  }

  return { draw, drawMeaning, help };
}
