//! The two decisions. Edit this file.
//! Under --deal-time, `turn.time_left_ms` is the seat's remaining time for the deal; otherwise it is `None`.

use crate::pb::{Action, Call, Card, Hello, Meaning, Range, Turn, View};

/// Sits in one seat for one match, and plays many deals side by side.
#[derive(Default)]
pub struct Bot {}

impl Bot {
    /// `Hello` has the seat, the scoring, the clock and the bot's options.
    pub fn new(_hello: Hello) -> Self {
        Self {}
    }

    /// Passes 60% of the time, and otherwise makes one of the three lowest other calls.
    pub fn call(&mut self, turn: &Turn, view: &View) -> Call {
        let bits = roll(view);
        let lowest: Vec<Call> = turn.legal_calls().skip(1).take(3).collect();
        if bits % 100 < 60 || lowest.is_empty() {
            return Call::Pass;
        }
        lowest[bits / 100 % lowest.len()]
    }

    /// What the call promises, for the opponents, and a note, for the log. `check` holds you to your promises.
    pub fn explain(&self, view: &View, call: Call) -> Action {
        let mut action = Action::default();
        // To give a meaning. A random 1NT can be any hand; a real one might have 15 to 17 points and 2 to 5 spades.
        if call == Call::Call1nt {
            action.meaning = Some(Meaning {
                points: Some(Range { least: 0, most: 37 }),
                ..Default::default()
            });
        }
        // To read the opponents' meanings.
        for theirs in &view.explanations {
            let points = theirs.meaning.and_then(|meaning| meaning.points);
            let least = points.map_or(0, |points| points.least);
            if theirs.call_index as usize + 1 == view.auction.len() && least > 0 {
                action.note = format!("The last call showed {least}+ points.");
            }
        }
        action
    }

    /// Plays any legal card. They are dummy's cards when `turn.acting()` is not `view.seat()`.
    pub fn play(&mut self, turn: &Turn, view: &View) -> Card {
        let cards: Vec<Card> = turn.legal_cards().collect();
        cards[roll(view) % cards.len()]
    }
}

/// 32 random bits fixed by the seed and the point in the deal, so that a run can be repeated.
fn roll(view: &View) -> usize {
    let step = (view.auction.len() + view.played.len() + 1) as u32;
    let bits = view.seed.wrapping_add(step.wrapping_mul(0x9E37_79B9));
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x85EB_CA6B);
    let bits = (bits ^ (bits >> 13)).wrapping_mul(0xC2B2_AE35);
    (bits ^ (bits >> 16)) as usize
}
