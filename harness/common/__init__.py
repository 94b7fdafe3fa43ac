"""Helpers that know nothing of bridge: errors, safe text, decoding, and the size of this machine."""
