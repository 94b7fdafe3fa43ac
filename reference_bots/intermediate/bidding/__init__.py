"""A natural bidding system, written as rules. `system` says which rules apply where."""
