// The two decisions. Edit this file.

package main

import (
	"fmt"

	pb "bot/botv1"
)

// Bot sits in one seat for one match, and plays many deals side by side.
type Bot struct {
	Hello *pb.Hello // the seat, the scoring, the clock and the bot's options
}

// Under --deal-time, turn.TimeLeftMs is the seat's remaining time for the deal; otherwise it is nil.

// Call passes 60% of the time, and otherwise makes one of the three lowest other calls.
func (b *Bot) Call(turn *pb.Turn) pb.Call {
	bits := roll(turn.View)
	lowest := turn.LegalCalls[1:min(4, len(turn.LegalCalls))]
	if bits%100 < 60 || len(lowest) == 0 {
		return pb.Call_CALL_PASS
	}
	return lowest[bits/100%uint32(len(lowest))]
}

// Explain gives what the call promises, for the opponents, and a note, for the log.
// `check` holds you to your promises.
func (b *Bot) Explain(turn *pb.Turn, call pb.Call) *pb.Action {
	action := &pb.Action{}
	// To give a meaning. A random 1NT can be any hand; a real one might have 15 to 17 points and 2 to 5 spades.
	if call == pb.Call_CALL_1NT {
		action.Meaning = &pb.Meaning{Points: &pb.Range{Least: 0, Most: 37}}
	}
	// To read the opponents' meanings. An absent meaning or range is nil, and its getters give 0.
	for _, theirs := range turn.View.Explanations {
		least := theirs.GetMeaning().GetPoints().GetLeast()
		if int(theirs.CallIndex) == len(turn.View.Auction)-1 && least > 0 {
			action.Note = fmt.Sprintf("The last call showed %d+ points.", least)
		}
	}
	return action
}

// Play plays any legal card. They are dummy's cards when turn.Acting is not turn.View.Seat.
func (b *Bot) Play(turn *pb.Turn) pb.Card {
	return turn.LegalCards[roll(turn.View)%uint32(len(turn.LegalCards))]
}

// roll gives 32 random bits fixed by the seed and the point in the deal, so that a run can be repeated.
func roll(view *pb.View) uint32 {
	bits := view.Seed + 0x9E3779B9*uint32(len(view.Auction)+len(view.Played)+1)
	bits = (bits ^ bits>>16) * 0x85EBCA6B
	bits = (bits ^ bits>>13) * 0xC2B2AE35
	return bits ^ bits>>16
}
