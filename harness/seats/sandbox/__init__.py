"""Confines bots with bubblewrap."""
