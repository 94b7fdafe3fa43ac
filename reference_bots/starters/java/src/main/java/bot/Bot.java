// The two decisions. Edit this file.
// Under --deal-time, turn.hasTimeLeftMs(), and turn.getTimeLeftMs() is the seat's remaining time for the deal.

package bot;

import bridge.bot.v1.Action;
import bridge.bot.v1.Call;
import bridge.bot.v1.Card;
import bridge.bot.v1.Hello;
import bridge.bot.v1.Meaning;
import bridge.bot.v1.Range;
import bridge.bot.v1.Turn;
import bridge.bot.v1.View;

/** Sits in one seat for one match, and plays many deals side by side. */
final class Bot {
  /** The seat, the scoring, the clock and the bot's options. */
  final Hello hello;

  Bot(Hello hello) {
    this.hello = hello;
  }

  /** Passes 60% of the time, and otherwise makes one of the three lowest other calls. */
  Call call(Turn turn) {
    long bits = roll(turn.getView());
    var lowest = turn.getLegalCallsList().subList(1, Math.min(4, turn.getLegalCallsCount()));
    if (bits % 100 < 60 || lowest.isEmpty()) {
      return Call.CALL_PASS;
    }
    return lowest.get((int) (bits / 100 % lowest.size()));
  }

  /** Adds what the call promises, for the opponents, and a note, for the log. `check` holds you to your promises. */
  Action.Builder explain(Turn turn, Action.Builder action) {
    // To give a meaning. A random 1NT can be any hand; a real one might have 15 to 17 points and 2 to 5 spades.
    if (action.getCall() == Call.CALL_1NT) {
      action.setMeaning(Meaning.newBuilder().setPoints(Range.newBuilder().setLeast(0).setMost(37)));
    }
    // To read the opponents' meanings. An absent range reads as 0 to 0, so ask hasPoints() before you use getMost().
    for (var theirs : turn.getView().getExplanationsList()) {
      int least = theirs.getMeaning().getPoints().getLeast();
      if (theirs.getCallIndex() == turn.getView().getAuctionCount() - 1 && least > 0) {
        action.setNote("The last call showed " + least + "+ points.");
      }
    }
    return action;
  }

  /** Plays any legal card. They are dummy's cards when the acting seat is not the view's. */
  Card play(Turn turn) {
    return turn.getLegalCards((int) (roll(turn.getView()) % turn.getLegalCardsCount()));
  }

  /** 32 random bits fixed by the seed and the point in the deal, so that a run can be repeated. */
  private static long roll(View view) {
    int bits = view.getSeed() + 0x9E3779B9 * (view.getAuctionCount() + view.getPlayedCount() + 1);
    bits = (bits ^ bits >>> 16) * 0x85EBCA6B;
    bits = (bits ^ bits >>> 13) * 0xC2B2AE35;
    return Integer.toUnsignedLong(bits ^ bits >>> 16);
  }
}
