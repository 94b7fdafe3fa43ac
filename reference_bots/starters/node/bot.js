// The two decisions. Edit this file.
// Fields are in camelCase, and calls and cards are names from proto/bot.proto: "CALL_1NT", "CARD_SA".
// Under --deal-time, turn.timeLeftMs is the seat's remaining time for the deal.

/** Sits in one seat for one match, and plays many deals side by side. Either decision may be async. */
export class Bot {
  constructor(hello) {
    this.hello = hello; // the seat, the scoring, the clock and the bot's options
  }

  /** Passes 60% of the time, and otherwise makes one of the three lowest other calls. */
  call(turn) {
    const bits = roll(turn.view);
    const lowest = turn.legalCalls.slice(1, 4);
    if (bits % 100 < 60 || lowest.length === 0) return "CALL_PASS";
    return lowest[Math.floor(bits / 100) % lowest.length];
  }

  /** What the call promises, for the opponents, and a note, for the log. `check` holds you to your promises. */
  explain(turn, call) {
    const action = {};
    // To give a meaning. A random 1NT can be any hand; a real one might have 15 to 17 points and 2 to 5 spades.
    if (call === "CALL_1NT") action.meaning = { points: { least: 0, most: 37 } };
    // To read the opponents' meanings. An absent meaning or range is null.
    const theirs = turn.view.explanations.find((each) => each.callIndex === turn.view.auction.length - 1);
    const least = theirs?.meaning?.points?.least;
    if (least) action.note = `The last call showed ${least}+ points.`;
    return action;
  }

  /** Plays any legal card. They are dummy's cards when turn.acting is not turn.view.seat. */
  play(turn) {
    return turn.legalCards[roll(turn.view) % turn.legalCards.length];
  }
}

/** 32 random bits fixed by the seed and the point in the deal, so that a run can be repeated. */
function roll(view) {
  let bits = view.seed + Math.imul(0x9e3779b9, view.auction.length + view.played.length + 1);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
