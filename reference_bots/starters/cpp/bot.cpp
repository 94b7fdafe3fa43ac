// The two decisions. Edit this file.
// Under --deal-time, turn.has_time_left_ms(), and turn.time_left_ms() is the seat's remaining time for the deal.

#include "bot.h"

#include <algorithm>
#include <cstdint>
#include <string>

// 32 random bits fixed by the seed and the point in the deal, so that a run can be repeated.
static uint32_t roll(const pb::View& view) {
  uint32_t bits = view.seed() + 0x9E3779B9u * (view.auction_size() + view.played_size() + 1);
  bits = (bits ^ (bits >> 16)) * 0x85EBCA6Bu;
  bits = (bits ^ (bits >> 13)) * 0xC2B2AE35u;
  return bits ^ (bits >> 16);
}

// Passes 60% of the time, and otherwise makes one of the three lowest other calls.
pb::Call Bot::call(const pb::Turn& turn) {
  const uint32_t bits = roll(turn.view());
  const int others = std::min(3, turn.legal_calls_size() - 1);
  if (bits % 100 < 60 || others == 0) return pb::CALL_PASS;
  return turn.legal_calls(1 + bits / 100 % others);
}

// Adds what the call promises, for the opponents, and a note, for the log. `check` holds you to your promises.
void Bot::explain(const pb::Turn& turn, pb::Action& action) {
  // To give a meaning. A random 1NT can be any hand; a real one might have 15 to 17 points and 2 to 5 spades.
  if (action.call() == pb::CALL_1NT) {
    pb::Range& points = *action.mutable_meaning()->mutable_points();
    points.set_least(0);
    points.set_most(37);
  }
  // To read the opponents' meanings. An absent range reads as 0 to 0, so ask has_points() before you use most().
  for (const pb::Explanation& theirs : turn.view().explanations()) {
    const uint32_t least = theirs.meaning().points().least();
    if (static_cast<int>(theirs.call_index()) == turn.view().auction_size() - 1 && least > 0) {
      action.set_note("The last call showed " + std::to_string(least) + "+ points.");
    }
  }
}

// Plays any legal card. They are dummy's cards when turn.acting() is not turn.view().seat().
pb::Card Bot::play(const pb::Turn& turn) {
  return turn.legal_cards(roll(turn.view()) % turn.legal_cards_size());
}
