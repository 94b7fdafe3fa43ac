"""Matches and tournaments: their slices, and the workers that play them."""
