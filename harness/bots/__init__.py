"""Bots: how they are named, built, confined and started, and the stream to each."""
