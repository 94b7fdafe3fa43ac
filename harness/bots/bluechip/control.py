"""The messages and time limits that the adapter and the referee share, beyond the gRPC protocol."""

# Seconds for a client to exit after its session, and then after SIGTERM.
LEAVING_TIME, TERMINATION_TIME = 5.0, 2.0
# The variable with the TMPDIR that a bot.toml sets for its client.
CHOSEN_TMPDIR = "BRIDGE_CLIENT_TMPDIR"

# The adapter sends these in place of a response. No PlayResponse begins with a zero byte.
# For a deal's start: "say Hello again, so that a client can be seated off the clock".
NEEDS_CLIENT = b"\0needs client"
# The client has crashed. Words follow that complete "The bot ...".
CLIENT_LOST = b"\0gone:"
