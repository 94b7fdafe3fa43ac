// @ts-check
/* The cards of `tune`: a plot of each option's effect, and the settings that were tried. */

import { card, grid, note } from "./parts.js";
import { ticks } from "./plot.js";
import { number, plural, signed, sum } from "./text.js";
import { el, svg } from "./widget.js";

// Where an option has no more values than this, each is labelled.
const MOST_LABELS = 12;

/** @type {(search: Search, setting: TriedSetting) => string} */
export const settingName = ({ options }, setting) =>
  options.map(({ key }, place) => `${key}=${setting.options[place]}`).join(" ");

/** @param {TriedSetting} setting */
const intervalOf = ({ interval }) => interval?.map((end) => signed(end, 2)).join(" to ");

/** Where a value lies across the plot, in percent, and the values to label. @param {VariedOption} option */
function axisOf({ choices, low, high }) {
  if (low === null || high === null) {
    const every = Math.ceil(choices.length / MOST_LABELS);
    return {
      x: (/** @type {string} */ value) => (100 * (choices.indexOf(value) + 0.5)) / choices.length,
      labels: choices.filter((_, place) => place % every === 0),
    };
  }
  return {
    x: (/** @type {string} */ value) => 4 + (92 * (Number(value) - low)) / (high - low),
    labels: ticks(low, high, 6, high - low > 1 && Number.isInteger(low + high) ? 1 : 0).map(String),
  };
}

/** @param {Search} search @param {number} place The option's. @param {boolean} hasBest */
function effectPlot(search, place, hasBest) {
  const option = search.options[place];
  const tried = search.tried.filter((setting) => setting.mean !== null);
  const means = [0, ...tried.map((setting) => setting.mean ?? 0)];
  const padding = (Math.max(...means) - Math.min(...means)) * 0.2 || 0.1;
  const [low, high] = [Math.min(...means) - padding, Math.max(...means) + padding];
  const { x, labels } = axisOf(option);
  /** @param {number} mean */
  const y = (mean) => (100 * (high - mean)) / (high - low);
  const levels = ticks(low, high, 5, 0);
  const mostBoards = Math.max(...tried.map((setting) => setting.boards));
  /** @param {TriedSetting} setting */
  function whisker({ options, interval }) {
    const [across, [y1, y2]] = [x(options[place]), (interval ?? [0, 0]).map(y)];
    return svg("line", { class: "whisker", x1: across, x2: across, y1, y2 });
  }
  /** @param {TriedSetting} setting */
  function dot(setting) {
    const size = 5 + 9 * Math.sqrt(setting.boards / mostBoards);
    const figures = `${signed(setting.mean ?? 0, 2)} IMPs a board on ${plural(setting.boards, "board")}`;
    return el(hasBest && setting === search.tried[0] ? "span.dot.best" : "span.dot", {
      style: `left:${x(setting.options[place])}%;top:${y(setting.mean ?? 0)}%;width:${size}px;height:${size}px`,
      title: `${settingName(search, setting)}: ${figures}`,
    });
  }
  const area = el(
    ".plot-area",
    { role: "img", "aria-label": `IMPs a board by the value of ${option.key}. The table of settings has the figures.` },
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      ...levels.map((mean) =>
        svg("line", { class: mean ? "level" : "zero", x1: 0, x2: 100, y1: y(mean), y2: y(mean) }),
      ),
      ...tried.map(whisker),
    ),
    levels.map((mean) => el("span.y", { style: `top:${y(mean)}%` }, signed(mean, high - low < 0.05 ? 3 : 2))),
    labels.map((value) => el("span.x", { style: `left:${x(value)}%` }, value)),
    tried.toReversed().map(dot),
  );
  return el("figure.plot.effect", area, el("figcaption", option.key));
}

/** @param {Search} search @param {boolean} hasBest */
export const effectsCard = (search, hasBest) =>
  search.tried.length > 0 &&
  card(
    "The effect of each option",
    note(
      "Each dot is a setting that the search tried: its IMPs a board over the defaults, with a 95% interval. ",
      "Larger dots had more boards.",
      hasBest && " The ringed one is the best.",
      search.options.length > 1 && " The other options vary from dot to dot.",
    ),
    el(
      ".effects",
      search.options.map((_, place) => effectPlot(search, place, hasBest)),
    ),
  );

/** @param {Search} search */
export function settingsCard(search) {
  const { tried } = search;
  /** @type {(Column<TriedSetting> | false)[]} */
  const columns = [
    { head: "Setting", cell: (setting) => settingName(search, setting), classes: ".wrapped" },
    { head: "Boards", cell: (setting) => number(setting.boards), classes: ".number" },
    { head: "Differ", cell: (setting) => number(setting.differing), classes: ".number.wider" },
    { head: "IMPs a board", cell: (setting) => signed(setting.mean ?? 0, 2), classes: ".number" },
    { head: "95% interval", cell: intervalOf, classes: ".number.wider" },
    tried.some(({ faults }) => faults) && { head: "Faults", cell: ({ faults }) => number(faults), classes: ".number" },
  ];
  const boards = plural(sum(tried.map((setting) => setting.boards)), "board");
  return card(
    "Settings tried",
    note(`${plural(tried.length, "setting")} on ${boards}. The top scores are partly luck.`),
    tried.length > 0 && grid(tried, columns, { size: 5 }),
  );
}
