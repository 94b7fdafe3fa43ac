"""Plays deals between seated bots: the room that asks them, what a seat may see, clocks and faults."""
