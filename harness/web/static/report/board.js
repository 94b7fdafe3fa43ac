// @ts-check
/* The page of one unit: the replay of one of its deals, and its rooms side by side. */

import { address, follow, matchAddress, placeOf, unitAddress, whole } from "./address.js";
import { otherVersionLink } from "./comparison.js";
import { lastList, listAddress, revealRowOnReturn } from "./list.js";
import { clipped, note } from "./parts.js";
import { roomRecord } from "./records.js";
import { replay } from "./replay.js";
import { roomResult, scored, swing } from "./results.js";
import { data, isRubber, matches, matchName, matchOf, pairAt, roomName, run, runName, SEATS, unitName } from "./run.js";
import { unfold } from "./story.js";
import { number } from "./text.js";
import { partsPaper } from "./values.js";
import { el, WORDS } from "./widget.js";

/** @param {string} key @param {string} name @param {string} href */
function turn(key, name, href) {
  const isBack = "[,".includes(key);
  const attributes = { href, "data-key": key, "aria-label": name, title: `Key: ${key}` };
  return el("a.turn", attributes, isBack && "‹ ", el("span.wide", name), !isBack && " ›");
}

/** The way back to the list, and to the units on either side: in that list if it was filtered or sorted. @param {Unit} unit */
function neighbours(unit) {
  const { rows, isChosen } = lastList;
  const at = rows.findIndex((row) => row.match === unit.match && row.unit === unit.unit);
  // A comparison lacks most boards, so its neighbours are always those of the list.
  const inList = at >= 0 && (isChosen || Boolean(data.comparison));
  /** @param {string} key @param {number} steps */
  function toUnit(key, steps) {
    const next = unit.unit + steps;
    if (inList) return rows[at + steps] && turn(key, unitName(rows[at + steps]), unitAddress(rows[at + steps]));
    if (data.comparison) return null;
    const name = `${steps < 0 ? "Previous" : "Next"} ${run.unitNoun}`;
    return next > 0 && next <= matchOf(unit).shown && turn(key, name, unitAddress({ match: unit.match, unit: next }));
  }
  const back = listAddress(unit, at);
  // So that a reload keeps the way back, with the list's filters.
  history.replaceState({ list: back }, "");
  const label = inList ? [el("span.wide", "List: "), `${number(at + 1)} of ${number(rows.length)}`] : "List";
  return el(
    "nav",
    toUnit("[", -1),
    el("a.turn", { href: back, "data-key": "l", title: "Back to the list (L)", onclick: revealRowOnReturn }, label),
    toUnit("]", 1),
  );
}

/** Moves within the replays keep the point of view, and add no step for Back, which so leads to the list. @param {MouseEvent} event */
function moveWithin(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  const place = link ? placeOf(link.hash) : {};
  if (!place.unit || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  location.replace(address({ ...place, seat: placeOf().seat }));
}

/** @param {Unit} unit @param {Place} place @returns {Page} */
export function unitPage(unit, place) {
  const match = matchOf(unit);
  const asked = whole(place.room) ?? match.rooms.indexOf(place.room);
  const room = unit.rooms[asked]?.length ? asked : unit.rooms.findIndex((deals) => deals.length);
  const deals = unit.rooms[room];
  // A single deal's redeals are of less interest than the deal that was played.
  const index = Math.max(0, Math.min(deals.length, whole(place.deal) ?? (isRubber ? 1 : deals.length)) - 1);
  const story = unfold(unit, room, deals[index]);
  /** @type {(room: number, index: number, step?: number, seat?: string) => string} */
  const link = (room, index, step, seat) =>
    unitAddress(unit, { room: match.rooms[room], deal: unit.rooms[room].length > 1 && index + 1, step, seat });
  const seat = SEATS.find((each) => each === place.seat?.toUpperCase()) ?? "";
  const player = replay(story, whole(place.step) ?? story.calls.length, seat, (step, viewer) =>
    follow(link(room, index, step, viewer)),
  );
  const parts = partsPaper(unit, ({ room, deal }, step) => link(room, unit.rooms[room].indexOf(deal), step));
  if (parts) player.panel.prepend(parts);

  const tabs = unit.rooms.map((played, each) =>
    el(
      "a.room-tab",
      {
        href: played.length > 0 && link(each, index),
        "aria-current": each === room && "true",
        "data-key": each !== room && "r",
      },
      el(
        ".who",
        el("b", roomName(each)),
        ["NS", "EW"].map((side) => el("span", `${WORDS.sides[side]} `, clipped(pairAt(match, each, side)))),
      ),
      el(".what", roomResult(unit, each)),
    ),
  );
  /** @param {string} key @param {number} other */
  const toDeal = (key, other) => deals[other] && turn(key, `Deal ${other + 1}`, link(room, other));
  const records = unit.rooms.map((_, each) =>
    roomRecord(unit, each, index, story.deal, (...more) => link(each, ...more)),
  );
  const content = el(
    ".stack",
    { onclick: moveWithin },
    el(
      ".unit-head",
      el("h1", unitName(unit)),
      el("span.margin", swing(unit, unit.margin, { inFull: true })),
      otherVersionLink(unit),
      neighbours(unit),
    ),
    el(".rooms", tabs),
    deals.length > 1 &&
      el(
        ".unit-head",
        el("h2", `Deal ${index + 1} of ${deals.length}`),
        el("span", scored(story.deal)),
        el("nav", toDeal(",", index - 1), toDeal(".", index + 1)),
      ),
    player.element,
    el(isRubber ? ".rooms.records.sheets" : ".rooms.records", records),
    story.tricks.length > 0 &&
      note(
        "In the play, the lead is underlined and the winner is bold. ",
        "Red marks a fault, the call that lost a swing, or a card that gave away a trick.",
      ),
  );

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const keyed = [...content.querySelectorAll("a")].find(
      (each) => each.href && each.dataset.key === event.key.toLowerCase(),
    );
    keyed?.click();
    return Boolean(keyed) || player.onKey(event);
  }
  const trail = [
    el("a", { href: "#run" }, runName()),
    matches.length > 1 && el("a", { href: matchAddress(match) }, matchName(match)),
  ];
  return {
    title: `${unitName(unit)} · ${matchName(match)}`,
    trail,
    content,
    unit,
    onKey,
    enter: () => player.draw(),
    leave: player.stop,
  };
}
