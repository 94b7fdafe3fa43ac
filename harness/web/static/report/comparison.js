// @ts-check
/* The cards of `compare`: its verdict, the calls that won and lost most, and its running margin. */

import { unitAddress } from "./address.js";
import { verdictList } from "./matches.js";
import { card, grid, note } from "./parts.js";
import { plot } from "./plot.js";
import { bots, data, matches } from "./run.js";
import { number, signed } from "./text.js";
import { effectsCard, settingName, settingsCard } from "./tuning.js";
import { callName, el } from "./widget.js";

const CALLS_SHOWN = 8;

/** @param {string} title @param {CallGroup[]} groups @param {number} match */
function callsCard(title, groups, match) {
  /** @param {CallGroup} group */
  const examples = (group) =>
    group.examples.map(({ unit, board, margin }) => [
      el("a", { href: unitAddress({ match, unit }), title: `${signed(margin)} IMPs` }, board),
      " ",
    ]);
  /** @type {Column<CallGroup>[]} */
  const columns = [
    {
      head: "After",
      cell: ({ auction }) => (auction.length ? auction.map((call) => [callName(call), " "]) : el(".quiet", "no call")),
      classes: ".wrapped",
    },
    { head: "New", cell: (group) => callName(group.new) },
    { head: "Old", cell: (group) => callName(group.old) },
    { head: "Boards", cell: (group) => number(group.boards), classes: ".number" },
    { head: "IMPs", cell: ({ margin }) => el(`b.team-${Number(margin < 0)}`, signed(margin)), classes: ".number" },
    { head: "Largest", cell: examples, classes: ".wrapped" },
  ];
  return card(title, groups.length ? grid(groups, columns, { size: CALLS_SHOWN }) : note("None."));
}

/** @param {Comparison} comparison */
export function comparisonCards({ new: changed, old, result, search }) {
  const searchCards = search && [effectsCard(search, Boolean(result)), settingsCard(search)];
  if (!result) return searchCards;
  const [match] = result.matches;
  const asMatch = { ...matches[match - 1], players: [changed, old], units: result.units, running: result.running };
  return [
    card(
      search ? `Best setting: ${settingName(search, search.tried[0])}` : result.title,
      search && note(`It was tested once against the defaults, on boards that the search never saw: ${result.title}.`),
      verdictList(result.verdict),
    ),
    searchCards,
    result.lost.length + result.won.length > 0 && [
      el(
        ".pair.calls",
        callsCard("Calls that lost most", result.lost, match),
        callsCard("Calls that won most", result.won, match),
      ),
      note(
        `Boards are grouped by the first call on which ${bots[changed].name} (new) and ${bots[old].name} (old) differ.`,
        " The numbers under Largest open the boards with the largest swings.",
        result.matches.length > 1 && " The list below has each board twice, as each version bid it.",
      ),
    ],
    result.units > 1 && card("Running margin", plot(asMatch)),
  ];
}

/** With a common opponent, the link from one version's board to the other version's. @param {Unit} unit */
export function otherVersionLink(unit) {
  const other = data.comparison?.result?.matches.find((match) => match !== unit.match);
  if (!other) return null;
  const href = unitAddress({ match: other, unit: unit.unit });
  return el(
    "a.turn",
    { href, "data-key": "v", title: "Key: V" },
    `As ${bots[matches[other - 1].players[0]].name} bid it`,
  );
}
