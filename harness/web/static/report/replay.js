// @ts-check
/* Replays one deal on the table, with its buttons and keys. */

import { caption, commentary } from "./commentary.js";
import { run, SEATS } from "./run.js";
import { positionAt } from "./story.js";
import { markValues, parPaper } from "./values.js";
import { el, fill, svg, Table, WORDS } from "./widget.js";

const MILLISECONDS_AN_ACTION = 800;
// It lasts from deal to deal.
let withValues = true;

/** Each move's key, name, icon, and the step that it leads to. @param {Story} story */
function movesOf({ calls, tricks, actions }) {
  const last = actions.length + 1;
  const stops = [0, ...Array.from({ length: tricks.length + 1 }, (_, trick) => calls.length + 4 * trick), last];
  /** @type {[string, string, string, (step: number) => number][]} */
  const moves = [
    ["Home", "To the start", "M5 5h2v14H5zM19 5v14L8 12z", () => 0],
    [
      "Shift+ArrowLeft",
      "Back a trick",
      "M12 6v12l-9-6zM21 6v12l-9-6z",
      (step) => stops.findLast((stop) => stop < step) ?? 0,
    ],
    ["ArrowLeft", "Back", "M15 4l2 2-6 6 6 6-2 2-8-8z", (step) => step - 1],
    ["ArrowRight", "Forward", "M9 4L7 6l6 6-6 6 2 2 8-8z", (step) => step + 1],
    [
      "Shift+ArrowRight",
      "Forward a trick",
      "M12 6v12l9-6zM3 6v12l9-6z",
      (step) => stops.find((stop) => stop > step) ?? last,
    ],
    ["End", "To the end", "M17 5h2v14h-2zM5 5v14l11-7z", () => last],
  ];
  return moves;
}

/** @param {Story} story @param {number} step @param {string} viewer @param {(step: number, viewer: string) => void} onMove */
export function replay(story, step, viewer, onMove) {
  const { actions } = story;
  const [last, moves] = [actions.length + 1, movesOf(story)];
  const element = el(".replay");
  const table = Table.create(element);
  let timer = 0;

  const steps = moves.map(([key, name, shape, target]) =>
    el(
      "button",
      {
        type: "button",
        "aria-label": name,
        title: `${name} (${key.replace("Arrow", "")})`,
        onclick: () => go(target(step)),
      },
      svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: shape })),
    ),
  );
  const player = el("button.auto", { type: "button", title: "Play or pause (P)", onclick: toggle }, "Play");
  const slider = /** @type {HTMLInputElement} */ (
    el("input", { type: "range", min: 0, max: last, "aria-label": "Position in the deal" })
  );
  slider.oninput = () => go(Number(slider.value));
  const views = ["", ...SEATS].map((seat) =>
    el(
      "button",
      {
        type: "button",
        "aria-label": seat ? `Seen from ${WORDS.seats[seat]}` : "All hands",
        onclick: () => view(seat),
      },
      seat || "All",
    ),
  );
  const hasValues = actions.some((action) => action.values);
  const why = "On each legal card, the tricks that its side then takes with perfect play (D)";
  const values = el("button", { type: "button", title: why, onclick: toggleValues }, "Values");
  const [now, notes] = [el(".now", { "aria-live": "polite" }), commentary(story, go)];
  const keys = [
    "← → a card, with Shift a trick",
    "P play",
    "N E S W a seat, A all",
    hasValues && "D values",
    !run.oneTable && "R other room",
    `[ ] ${run.unitNoun}s`,
  ];
  fill(
    table.controls,
    el(
      ".transport",
      el(".buttons.steps", steps, player),
      slider,
      el(".buttons.views", { role: "group", "aria-label": "Point of view" }, views),
      hasValues && el(".buttons.toggle", values),
    ),
    now,
    notes.element,
    el("p.note.keys", `Keys: ${keys.filter(Boolean).join(" · ")}`),
  );
  fill(table.panel, parPaper(story.deal));

  function mark() {
    if (withValues && actions[step] && !element.querySelector(".bt-card .value")) markValues(element, actions[step]);
  }
  // The table may draw itself again when it is clicked.
  element.addEventListener("click", mark);

  function draw(target = step) {
    step = Math.max(0, Math.min(last, target));
    table.show(positionAt(story, step, viewer));
    mark();
    slider.value = String(step);
    values.setAttribute("aria-pressed", String(withValues));
    for (const [place, each] of views.entries())
      each.setAttribute("aria-pressed", String(place === SEATS.indexOf(viewer) + 1));
    fill(now, caption(story, step, viewer, withValues));
    notes.show(step, viewer);
    onMove(step, viewer);
  }

  function stop() {
    clearInterval(timer);
    timer = 0;
    player.textContent = "Play";
  }

  /** @param {number} target */
  function go(target) {
    stop();
    draw(target);
  }

  function toggle() {
    if (timer) return stop();
    draw(step === last ? 0 : step + 1);
    player.textContent = "Pause";
    timer = setInterval(() => (step < last ? draw(step + 1) : stop()), MILLISECONDS_AN_ACTION);
  }

  function toggleValues() {
    withValues = !withValues;
    draw();
  }

  /** @param {string} seat */
  function view(seat) {
    viewer = seat;
    draw();
  }

  /** Says whether the key is one of the replay's. @param {KeyboardEvent} event */
  function onKey({ key, shiftKey }) {
    const [move, letter] = [moves.find(([name]) => name === (shiftKey ? `Shift+${key}` : key)), key.toUpperCase()];
    if (move) go(move[3](step));
    else if (SEATS.includes(letter)) view(letter);
    else if (letter === "A") view("");
    else if (letter === "P") toggle();
    else if (letter === "D" && hasValues) toggleValues();
    else return false;
    return true;
  }

  return { element, panel: table.panel, draw, stop, onKey };
}
