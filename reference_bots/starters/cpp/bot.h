#pragma once

#include "bot.pb.h"

namespace pb = bridge::bot::v1;

// Sits in one seat for one match, and plays many deals side by side.
class Bot {
 public:
  pb::Hello hello;  // the seat, the scoring, the clock and the bot's options

  pb::Call call(const pb::Turn& turn);
  void explain(const pb::Turn& turn, pb::Action& action);
  pb::Card play(const pb::Turn& turn);
};
