/* The page of one unit: the replay of one of its deals, and its rooms side by side. */

function roomTab(unit, room, isCurrent, index) {
  const match = matchOf(unit);
  const deals = unit.rooms[room];
  const side = (name) => el("span", `${WORDS.sides[name]} `, el("bdi", pairAt(match, room, name)));
  return el(
    "a.room-tab",
    { href: deals.length > 0 && unitAddress(unit, { room, deal: index + 1 }), "aria-current": isCurrent && "true" },
    el(".who", el("b", roomName(room)), side("NS"), side("EW")),
    el(".what", roomResult(deals)),
  );
}

function playRecord(tricks, link) {
  const cell = (trick, seat) => {
    const action = trick.cards.find((each) => each.seat === seat);
    if (!action) return el("td");
    const classes = [seat === trick.winner && ".won", action === trick.cards[0] && ".led", isMarked(action) && ".marked"];
    return el("td", el(`a${classes.filter(Boolean).join("")}`, { href: link(action.step) }, actionName(action)));
  };
  return el(
    "table.record",
    el("tr", el("td"), [..."WNES"].map((seat) => el("th", { scope: "col" }, seat))),
    tricks.map((trick, place) => el("tr", el("th", { scope: "row" }, place + 1), [..."WNES"].map((seat) => cell(trick, seat)))),
  );
}

function dealList(unit, room, current) {
  const link = (deal) => unitAddress(unit, { room, deal: unit.rooms[room].indexOf(deal) + 1 });
  return grid(
    [
      ["Deal", (deal, place) => el("a", { href: link(deal), "aria-current": deal === current && "true" }, place + 1)],
      ["Result", scored, ".result"],
    ],
    unit.rooms[room],
    { link, size: 20 },
  );
}

function roomRecord(unit, room, index, current) {
  const deals = unit.rooms[room];
  const deal = deals[index];
  const parts = [];
  if (isRubber && deals.length) parts.push(el("h3", "Score sheet"), BridgeTable.scoreSheet(sheetOf(deals)));
  if (deals.length > 1) parts.push(el("h3", "Deals"), dealList(unit, room, current));
  if (deal) {
    const { calls, tricks } = unfold(deal);
    const of = deals.length > 1 ? ` of deal ${index + 1}` : "";
    parts.push(el("h3", `Auction${of}`), BridgeTable.auction({ ...deal, auction: shownCalls(calls) }));
    const link = (step) => unitAddress(unit, { room, deal: index + 1, step });
    if (tricks.length) parts.push(el("h3", `Play${of}`), playRecord(tricks, link));
  }
  return card(roomName(room), parts.length ? parts : note("Not played."));
}

/** Gives the page's content, and its replay. */
function unitPage(unit, place) {
  const match = matchOf(unit);
  const room = unit.rooms[place.room]?.length ? place.room : unit.rooms.findIndex((deals) => deals.length);
  const deals = unit.rooms[room];
  // A single deal's redeals are of less interest than the deal that was played.
  const index = Math.max(0, Math.min(deals.length, place.deal ?? (isRubber ? 1 : deals.length)) - 1);
  const deal = deals[index];
  const player = replay(unit, room, deal, place.step);

  const held = unitsOf(match);
  const neighbour = (steps) => held[held.indexOf(unit) + steps];
  const turn = (key, name, href) => {
    const isBack = "[,".includes(key);
    return el("a.turn", { href, "data-key": key, "aria-label": name, title: `Key: ${key}` }, isBack && "‹ ", el("span.wide", name), !isBack && " ›");
  };
  const toUnit = (key, other) => other && turn(key, unitName(other), unitAddress(other));
  const toDeal = (key, other) => deals[other] && turn(key, `Deal ${other + 1}`, unitAddress(unit, { room, deal: other + 1 }));
  const tabs = unit.rooms.map((_, each) => roomTab(unit, each, each === room, index));
  if (tabs[1 - room]) tabs[1 - room].dataset.key = "r";

  const content = [
    el(
      ".unit-head",
      el("h1", unitName(unit)),
      el("span.margin", swing(unit, { inFull: true })),
      el("nav", toUnit("[", neighbour(-1)), toUnit("]", neighbour(1))),
    ),
    el(".rooms", tabs),
    deals.length > 1 &&
      el(
        ".unit-head",
        el("h2", `Deal ${index + 1} of ${deals.length}`),
        el("span", scored(deal)),
        el("nav", toDeal(",", index - 1), toDeal(".", index + 1)),
      ),
    player.element,
    el(".rooms.records", unit.rooms.map((_, each) => roomRecord(unit, each, index, deal))),
    deal.play && note("In the play, the lead is underlined and the winner is bold. Red marks a fault, or a card that gave away a trick."),
  ];
  return { content, player };
}
