// @ts-check
/* One deal, action by action. Step n is the position after n actions; one more shows the result. */

import { forSide, overtricks } from "./results.js";
import { botAt, isRubber, MARGIN, matchOf, run, SEATS, seatAfter, sideOf } from "./run.js";
import { sheetOf } from "./sheet.js";
import { plural, printable, sum } from "./text.js";
import { callName, cardName } from "./widget.js";

/** @param {string} deal As in PBN. @returns {Record<string, string[]>} */
function handsOf(deal) {
  /** @param {string} hand */
  const cards = (hand) => hand.split(".").flatMap((ranks, suit) => [...ranks].map((rank) => "SHDC"[suit] + rank));
  return Object.fromEntries(
    deal
      .slice(2)
      .split(" ")
      .map((hand, place) => [seatAfter(deal[0], place), cards(hand)]),
  );
}

/** Each card is followed by one hexadecimal digit. @param {string} text */
const valuesOf = (text) =>
  Object.fromEntries((text.match(/.../g) ?? []).map((each) => [each.slice(0, 2), Number.parseInt(each[2], 16)]));

/** @param {Unit} unit @param {number} room @param {Deal} deal @returns {Story} */
export function unfold(unit, room, deal) {
  /** @type {Action[]} */
  const actions = [];
  const [explanations, notes] = [deal.explanations, deal.notes].map(
    (remarks) => new Map(remarks.map(({ action, text }) => [action, printable(text)])),
  );
  /** @param {string} choice @param {string} seat @param {Partial<Action>} [more] */
  function add(choice, seat, more) {
    const index = actions.length;
    const said = { explanation: explanations.get(index), note: notes.get(index) };
    const faults = deal.faults.filter((fault) => fault.action === index);
    actions.push({ choice, seat, by: seat, isCard: false, step: index + 1, faults, ...said, ...more });
    return actions[index];
  }
  const calls = deal.auction.map((call, place) => add(call, seatAfter(deal.dealer, place)));
  const [costlyRoom, costlyDeal = 0, costlyPlace = 0] = unit.costlyCall ?? [];
  if (room === costlyRoom && deal === unit.rooms[room][costlyDeal - 1])
    calls[costlyPlace].cost = `${plural(Math.abs(unit.parts?.bidding ?? 0), MARGIN)}: ${unit.kind}`;
  /** @type {Story["tricks"]} */
  const tricks = [];
  const { declarer, play, analysis } = deal;
  for (let first = 0; declarer && first < play.length; first += 4) {
    const leader = tricks.at(-1)?.winner ?? seatAfter(declarer, 1);
    const dummy = seatAfter(declarer, 2);
    const chooser = matchOf(unit).standIns.includes(dummy) ? dummy : declarer;
    const cards = play.slice(first, first + 4).map((card, place) => {
      const [seat, values] = [seatAfter(leader, place), analysis?.values?.[first + place]];
      const by = sideOf(seat) === sideOf(declarer) ? chooser : seat;
      return add(card, seat, {
        isCard: true,
        by,
        lost: analysis?.slips?.[first + place],
        values: values ? valuesOf(values) : undefined,
      });
    });
    /** @param {Action} action */
    const strength = ({ choice: [suit, rank] }) =>
      "23456789TJQKA".indexOf(rank) + (suit === deal.contract[1] ? 40 : suit === play[first][0] ? 20 : 0);
    tricks.push({ cards, winner: cards.reduce((one, other) => (strength(other) > strength(one) ? other : one)).seat });
  }
  return { unit, room, deal, actions, calls, tricks };
}

/** @param {Action} action */
export const isMarked = (action) => Boolean(action.lost || action.cost || action.faults.length);
/** @param {Action} action */
export const actionName = (action) => (action.isCard ? cardName : callName)(action.choice);

/** As the table takes them. A seat is not told what its partner's calls mean. @param {Action[]} calls */
export const shownCalls = (calls, viewer = "") =>
  calls.map((action) => ({
    call: action.choice,
    explanation: viewer && action.seat === seatAfter(viewer, 2) ? undefined : action.explanation,
    mark: isMarked(action) && "error",
  }));

/** @param {Deal} deal */
function resultText(deal) {
  if (!deal.declarer) return "Passed out";
  const over = overtricks(deal);
  const how = over < 0 ? `Down ${-over}` : over ? `Made +${over}` : "Made";
  return `${how}${run.settings.bidding_only ? " double dummy" : ""}\n${forSide(deal.score_ns)}`;
}

/** Whether a hand is open at a step, to one seat or to "" for all. @param {Story} story @param {number} step @param {string} viewer @param {string} seat */
export function isOpen({ unit, deal, calls, actions }, step, viewer, seat) {
  if (!viewer || seat === viewer || step > actions.length) return true;
  if (!deal.declarer || step <= calls.length) return false;
  return (
    seat === seatAfter(deal.declarer, 2) ||
    (seat === seatAfter(viewer, 2) && seat === deal.declarer && matchOf(unit).standIns.includes(viewer))
  );
}

/** What the table shows. @param {Story} story @param {number} step @param {string} viewer */
export function positionAt(story, step, viewer) {
  const { unit, room, deal, calls, tricks, actions } = story;
  const isOver = step > actions.length;
  const done = actions.slice(calls.length, step);
  const dealt = handsOf(deal.deal);
  /** @param {string} seat */
  const held = (seat) => dealt[seat].filter((card) => isOver || !done.some((action) => action.choice === card));
  /** @param {(seat: string, sees: boolean) => unknown} value */
  const eachSeat = (value) =>
    Object.fromEntries(SEATS.map((seat) => [seat, value(seat, isOpen(story, step, viewer, seat))]));
  const finished = tricks.slice(0, Math.floor(done.length / 4));
  /** @param {string} side */
  const won = (side) => {
    if (!isOver || !deal.declarer) return finished.filter((trick) => sideOf(trick.winner) === side).length;
    return side === sideOf(deal.declarer) ? deal.tricks : 13 - (deal.tricks ?? 0);
  };
  /** @param {number} place */
  const trick = (place) =>
    tricks[place] && {
      cards: tricks[place].cards
        .filter((action) => action.step <= step)
        .map(({ seat, choice }) => ({ seat, card: choice })),
      winner: finished[place]?.winner,
    };
  // A finished trick lies on the table until the next lead.
  const current = Math.ceil(done.length / 4) - 1;
  const deals = unit.rooms[room];
  const counted = deals.slice(0, deals.indexOf(deal) + Number(isOver));
  return {
    bottom: viewer || "S",
    board: run.format === "teams" ? unit.board : null,
    dealer: deal.dealer,
    vulnerability: deal.vulnerability,
    players: eachSeat((seat) => botAt(matchOf(unit), room, seat).name),
    hands: eachSeat((seat, sees) => (sees ? held(seat) : held(seat).length)),
    points: eachSeat((seat, sees) => (sees ? sum(dealt[seat].map((card) => "JQKA".indexOf(card[1]) + 1)) : null)),
    auction: shownCalls(calls.slice(0, step), viewer),
    ...(step >= calls.length && { contract: deal.contract, declarer: deal.declarer }),
    turn: actions[step]?.seat,
    trick: trick(current),
    lastTrick: trick(isOver ? current : current - 1),
    tricks: { NS: won("NS"), EW: won("EW") },
    marks: Object.fromEntries(done.filter(isMarked).map(({ choice }) => [choice, "error"])),
    message: isOver && resultText(deal),
    sheet: (isRubber || (isOver && deal.declarer)) && sheetOf(counted, isRubber && isOver ? deal : undefined),
  };
}
