"""A run as data: its log, and the results and the schedule that are computed from the log."""
