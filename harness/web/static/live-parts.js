/* The parts of the live page around the felt. Each is a function of the table's state and of the words. */
"use strict";

const LiveParts = (() => {
  const { el } = BridgeTable;
  const STRAINS = ["C", "D", "H", "S", "NT"];
  const LEVELS = ["1", "2", "3", "4", "5", "6", "7"];
  const partnerOf = (seat) => ({ N: "S", E: "W", S: "N", W: "E" })[seat];
  const isCard = (choice) => /^[SHDC].$/.test(choice);
  const named = (choice, words) => (isCard(choice) ? BridgeTable.cardName : BridgeTable.call)(choice, words.table);

  // Calls are made in two steps, so that every button has a fingertip's room; the lowest level is ready chosen.
  function biddingBox({ turn }, chosenLevel, words, { onLevel, onCall }) {
    const legal = turn?.legal ?? [];
    const levels = LEVELS.filter((level) => legal.some((call) => call[0] === level));
    const level = levels.includes(chosenLevel) ? chosenLevel : levels[0];
    const hinted = turn?.hint?.choice;
    const levelButton = (each) =>
      el(
        "button.level",
        {
          "data-key": `level-${each}`, "aria-label": `${words.level} ${each}`, "aria-pressed": String(each === level),
          disabled: !levels.includes(each), onclick: () => onLevel(each),
        },
        each,
      );
    const callButton = (call, kind, label) =>
      el(
        `button.${kind}`,
        {
          "data-key": call, "data-call": call, "data-mark": call === hinted && "hint", disabled: !legal.includes(call),
          "aria-label": BridgeTable.spoken(call, words.table),
          // A double click on "Next deal" would otherwise end on whatever call has taken its place.
          onclick: ({ detail }) => detail < 2 && onCall(call),
        },
        label ?? BridgeTable.call(call, words.table),
      );
    const doubling = legal.includes("XX") ? callButton("XX", "redouble", words.redouble) : callButton("X", "double", words.double);
    return el(
      ".box",
      { role: "group", "aria-label": words.biddingBox },
      callButton("Pass", "pass", words.table.calls.Pass),
      doubling,
      el(".levels", LEVELS.map(levelButton)),
      el(".bids", STRAINS.map((strain) => callButton((level ?? "1") + strain, "bid"))),
    );
  }

  function status(state, words) {
    const { position, result, turn, seat, awaited, away } = state;
    const name = (each) => words.table.seats[each];
    if (result?.isLast) return words.finished;
    if (awaited.length && !awaited.includes(seat)) {
      return words.waitingFor(new Intl.ListFormat(words.code).format(awaited.map(name)));
    }
    if (!position) return words.connecting;
    if (result) return !result.contract && isRedealt(state) ? words.redealing : "";
    const leads = position.trick?.cards.length === 0;
    if (turn && !position.contract) return words.yourCall;
    if (turn && position.turn !== seat) return leads ? words.dummysLead : words.dummysCard;
    if (turn) return !leads ? words.yourCard : position.lastTrick ? words.yourLead : words.yourOpeningLead;
    const dummy = partnerOf(position.declarer);
    const chooser = position.turn === dummy ? position.declarer : position.turn;
    if (away.includes(chooser)) return words.away(name(chooser));
    if (seat === dummy) return words.watching(name(position.declarer));
    if (position.trick?.winner) return words.wins(name(position.trick.winner));
    if (!chooser || chooser === seat) return "";
    return (position.contract ? words.toPlay : words.toCall)(name(chooser));
  }

  const isRedealt = ({ result }) => Boolean(result) && !result.contract && !result.endsUnit;

  // What lies in the middle of the table when no trick does.
  function message({ position, result, biddingOnly }, words) {
    if (position.contract === "Pass") return result && words.table.passedOut;
    if (!position.contract || (!result && (position.trick.cards.length || position.lastTrick))) return null;
    const outcome = result && (result.over < 0 ? words.defeated(-result.over) : words.made(result.over));
    const line = outcome || (position.turn && words.leads(words.table.seats[position.turn]));
    return [
      el("span.contract", BridgeTable.contract(position.contract, words.table)),
      `${words.table.by} ${words.table.seats[position.declarer]}`,
      line && el("span.outcome", line, result && biddingOnly && ` ${words.doubleDummy}`),
    ];
  }

  function scoreLines({ result }, words) {
    const line = (label, points) => el("li", el("span", label), el("b", points));
    const written = (side) => {
      const lines = result.lines.filter((each) => each.side === side);
      const total = lines.reduce((sum, each) => sum + each.points, 0);
      const each = lines.map(({ reason, points }) => line(words.table.reasons[reason], points));
      return lines.length > 0 && el("ul", { "data-side": side }, each, line(words.sideNames[side], `+${total}`));
    };
    const winner = result.rubberWinner && el("h2", words.winsRubber(words.sideNames[result.rubberWinner]));
    return el(".lines", winner, ["NS", "EW"].map(written));
  }

  function nextButton(state, words, onclick) {
    const { result, format } = state;
    const label = isRedealt(state) ? words.redeal : result.endsUnit ? words.next[format] : words.nextDeal;
    return el("button.next", { "data-key": "next", onclick }, label);
  }

  function notice({ late, turn, result }, words) {
    const hint = turn?.hint;
    if (hint) {
      const why = hint.why && el("span.why", { lang: "en" }, hint.why);
      return el("p.hinted", `${words.robots[hint.robot]} ${words.would} `, el("b", named(hint.choice, words)), ". ", why);
    }
    if (!late || result) return null;
    return el("p.late", isCard(late) ? [`${words.lateCard} `, el("b", named(late, words))] : words.lateCall);
  }

  // For a narrow page, where the whole auction's explanations are out of sight below.
  function latestExplanations({ position, result }, words) {
    if (!position || position.contract || result) return null;
    const seatAt = (place) => "NESW"[("NESW".indexOf(position.dealer) + place) % 4];
    const line = ({ call, explanation }, place) =>
      explanation && el("li", el("b", `${words.table.letters[seatAt(place)]} `, named(call, words)), explanation);
    const lines = position.auction.map(line).slice(-4).filter(Boolean);
    return lines.length > 0 && el("ul.explained", lines);
  }

  // Outside a rubber the sheet has a line for each deal.
  function sheet({ score, result }, words) {
    if (score.sheet) return { rubber: true, entries: score.sheet };
    const entry = (each, place) => ({
      side: each.points > 0 ? "NS" : "EW",
      points: Math.abs(each.points),
      game: 1,
      fresh: result?.contract && place === score.outcomes.length - 1,
      reason: el(
        "span",
        BridgeTable.contract(each.contract, words.table),
        ` ${words.table.letters[each.declarer]} ${each.over > 0 ? `+${each.over}` : each.over ? `−${-each.over}` : "="}`,
      ),
    });
    return { rubber: false, entries: score.outcomes.map(entry) };
  }

  function heading({ format, count, clock, score }, words) {
    const isAlone = format !== "rubber" && count === 1;
    const unit = isAlone ? words.singleDeal : words.unit(words.units[format], score?.unit ?? 1, count);
    return [unit, clock && words.clock(clock.toLocaleString(words.code))].filter(Boolean).join(" · ");
  }

  function totals({ score }, words) {
    return ["NS", "EW"].map((side) => el("span", { "data-side": side }, `${words.table.sides[side]} `, el("b", score?.totals[side] ?? 0)));
  }

  function systems({ systems: declared, players, seat }, words) {
    const others = [..."NESW"].filter((each) => declared[each]);
    const line = (system) => {
      const seats = others.filter((each) => declared[each] === system);
      const who = seats.map((each) => (each === partnerOf(seat) ? words.partner : words.table.seats[each])).join(", ");
      return el("p", el("b", { title: seats.map((each) => players[each]).join(", ") }, who), el("span", system));
    };
    const lines = [...new Set(others.map((each) => declared[each]))].map(line);
    return lines.length > 0 ? el("section.bt-paper.systems", el("h3", words.systems), lines) : null;
  }

  function guide(words) {
    const coloured = (text) => text.split(/([♠♥♦♣])/).map((part, n) => (n % 2 ? el(/[♥♦]/.test(part) ? "span.red" : "span", `${part}\ufe0e`) : part));
    return words.guide.map(([title, lines]) => el("section", el("h3", title), lines.map((line) => el("p", coloured(line)))));
  }

  return {
    biddingBox, status, isRedealt, message, scoreLines, nextButton, notice, latestExplanations, sheet, heading, totals,
    systems, guide,
  };
})();
