/* What the page says of the state of play. */

import { el, isCard, named, translated } from "./dom.js";
import { partnerOf } from "./seats.js";

export const isRedealt = ({ result }) => Boolean(result) && !result.contract && !result.endsUnit;
const standsIn = ({ position, standIns }, seat) => standIns.includes(seat) && position.declarer === partnerOf(seat);

function ownTurn(state, words) {
  const { position, seat } = state;
  const leads = position.trick?.cards.length === 0;
  if (!position.contract) return words.yourCall;
  if (standsIn(state, seat)) return position.turn === seat ? words.ownDummysCard : words.declarersCard(words.table.seats[position.turn]);
  if (position.turn !== seat) return leads ? words.dummysLead : words.dummysCard;
  return !leads ? words.yourCard : position.lastTrick ? words.yourLead : words.yourOpeningLead;
}

function othersTurn(state, words) {
  const { position, seat, away } = state;
  const name = (each) => words.table.seats[each];
  const dummy = position.declarer && partnerOf(position.declarer);
  const player = dummy && standsIn(state, dummy) ? dummy : position.declarer;
  const chooser = dummy && [dummy, position.declarer].includes(position.turn) ? player : position.turn;
  if (position.claimant) return position.claimant === seat ? words.yourClaim : words.claims(name(position.claimant));
  if (away.includes(chooser)) return words.away(name(chooser));
  if (seat === dummy && seat !== player) return words.watching(name(player));
  if (position.trick?.winner) return words.wins(name(position.trick.winner));
  if (!chooser || chooser === seat) return "";
  return (position.contract ? words.toPlay : words.toCall)(name(chooser));
}

export function status(state, words) {
  const { position, result, turn, seat, awaited } = state;
  if (result?.isLast) return words.finished;
  if (awaited.length && !awaited.includes(seat)) {
    return words.waitingFor(new Intl.ListFormat(words.code).format(awaited.map((each) => words.table.seats[each])));
  }
  if (!position) return words.connecting;
  if (result) return isRedealt(state) ? words.redealing : "";
  return turn ? ownTurn(state, words) : othersTurn(state, words);
}

/** What lies in the middle of the table when no trick does. */
export function message(state, words) {
  const { position, result, biddingOnly, seat } = state;
  if (position.contract === "Pass") return result && words.table.passedOut;
  if (!position.contract || (!result && (position.trick.cards.length || position.lastTrick))) return null;
  const outcome = result && (result.over < 0 ? words.defeated(-result.over) : words.made(result.over));
  const line = outcome || (standsIn(state, seat) ? words.standingIn : position.turn && words.leads(words.table.seats[position.turn]));
  return [
    el("span.contract", BridgeTable.contract(position.contract, words.table)),
    `${words.table.by} ${words.table.seats[position.declarer]}`,
    line && el("span.outcome", line, result && biddingOnly && ` ${words.doubleDummy}`),
    result?.claim && el("span.claimed", words.claimed(words.table.seats[result.claim.seat], result.claim.tricks)),
  ];
}

export function notices({ turn, result }, words) {
  if (result) return [];
  const hint = turn?.hint;
  const adviser = hint && words.would(words.levels[hint.robot] ?? hint.robot);
  return [
    turn?.verdict && el("p.verdict", words.verdicts[turn.verdict]),
    hint && el("p.hinted", `${adviser} `, el("b", named(hint.choice, words)), ". ", hint.why && translated(hint.why, words).replace(/\.?$/, ".")),
  ];
}

/** What the referee chose when the player's time ran out. */
export function timedOut({ late, result }, words) {
  return late && !result && el("p.late", isCard(late) ? [`${words.lateCard} `, el("b", named(late, words))] : words.lateCall);
}

export function heading({ format, count, clock, score }, words) {
  const isAlone = format !== "rubber" && count === 1;
  const number = score?.unit ?? 1;
  return [
    el("span.whole", isAlone ? words.singleDeal : words.unit(words.units[format], number, count)),
    // For a phone, where the clock takes most of the room.
    el("span.brief", `${number}/${count}`),
    clock && el("span.limit", ` · ${words.clock(clock.toLocaleString(words.code))}`),
  ];
}

export function playerNames({ players, levels, seat }, words) {
  const robots = Object.entries(levels).map(([each, level]) => [each, words.levels[level] ?? level]);
  return { ...players, ...Object.fromEntries(robots), ...(/^human(-\d)?$/.test(players[seat]) && { [seat]: words.you }) };
}
