"""From a command's options to a finished run: the plan of an event, and the coordinator that plays it."""
