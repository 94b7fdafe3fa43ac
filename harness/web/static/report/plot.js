// @ts-check
/* A match's running margin. Lines are drawn in a stretched square and labels in HTML, so any size is sharp. */

import { MARGIN, run, teamName } from "./run.js";
import { number, plural, signed } from "./text.js";
import { el, svg } from "./widget.js";

/**
 * Round numbers from low to high, at most about `count` of them, and at least `finest` apart.
 * @param {number} low @param {number} high @param {number} count
 */
export function ticks(low, high, count, finest = 1) {
  const rough = Math.max(finest, (high - low) / count);
  const step =
    [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(rough))).find((each) => each >= rough) ?? rough;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) =>
    Number(((first + n) * step).toPrecision(12)),
  );
}

/** @param {number[]} point */
function describePoint([count, margin, low, high]) {
  const interval = low !== undefined && !run.oneTable ? `, 95% interval ${signed(low)} to ${signed(high)}` : "";
  return `After ${plural(count, run.unitNoun)}: ${signed(margin)} ${MARGIN}s${interval}`;
}

/** @param {Match} match */
export function plot(match, { small = false } = {}) {
  const points = match.running;
  const last = points[points.length - 1];
  // One table has no second room to cancel the luck of the cards, so an interval would say nothing of the bots.
  const banded = run.oneTable || match.units < 4 ? [] : points.filter(([count]) => count > 2);
  // The first few intervals are far wider than the rest, and may leave the picture.
  const settled = banded.filter(([count]) => count >= Math.min(8, match.units));
  const values = [0, ...points.map((point) => point[1]), ...settled.flatMap((point) => point.slice(2))];
  const padding = (Math.max(...values) - Math.min(...values)) * 0.12 || 1;
  const [low, high] = [Math.min(...values) - padding, Math.max(...values) + padding];
  /** @param {number} count */
  const x = (count) => (100 * count) / match.units;
  /** @param {number} margin */
  const y = (margin) => (100 * (high - margin)) / (high - low);
  /** @param {number[][]} some @param {number} column */
  const path = (some, column) => some.map((point) => `${x(point[0])},${y(point[column])}`).join(" ");
  /** @param {number} margin @param {string} name */
  const level = (margin, name) => svg("line", { class: name, x1: 0, x2: 100, y1: y(margin), y2: y(margin) });
  /** @param {string} name @param {string} text @param {string} style */
  const label = (name, text, style) => el(`span.${name}`, { style }, text);
  const levels = ticks(low, high, small ? 3 : 6);

  const area = el(
    ".plot-area",
    { role: "img", "aria-label": `Running margin of ${teamName(match, 0)}. ${describePoint(last)}` },
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      ...levels.map((margin) => level(margin, margin ? "level" : "zero")),
      svg("polygon", { class: "band", points: `${path(banded, 2)} ${path([...banded].reverse(), 3)}` }),
      svg("polyline", { class: "line", points: path([[0, 0], ...points], 1) }),
    ),
    levels.map((margin) => label("y", signed(margin), `top:${y(margin)}%`)),
    ticks(0, match.units, small ? 3 : 5).map((count) => label("x", number(count), `left:${x(count)}%`)),
  );
  if (small) return el(".plot.small", area);

  const dot = el("span.dot");
  const reading = el("figcaption");
  /** @param {number[]} point */
  function read(point) {
    dot.style.cssText = `left:${x(point[0])}%;top:${y(point[1])}%`;
    reading.textContent = describePoint(point);
  }
  area.addEventListener("pointermove", ({ clientX }) => {
    const box = area.getBoundingClientRect();
    const count = ((clientX - box.left) / box.width) * match.units;
    read(points.reduce((best, point) => (Math.abs(point[0] - count) < Math.abs(best[0] - count) ? point : best)));
  });
  area.addEventListener("pointerleave", () => read(last));
  area.append(
    dot,
    ...[0, 1].map((team) => el(`span.ahead.team-${team}`, `${"↑↓"[team]} ${teamName(match, team)} ahead`)),
  );
  read(last);
  return el("figure.plot", area, reading);
}
