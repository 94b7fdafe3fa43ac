"""The wire protocol: generated code, and the one place where it meets the rules' types."""

SERVICE = "bridge.bot.v1.BotService"
METHOD = "Play"
ADDRESS_VARIABLE = "BRIDGE_BOT_ADDRESS"
WATCH_STDIN_VARIABLE = "BRIDGE_BOT_WATCH_STDIN"
# Set by `replay --pdb`, for the Python SDK alone.
DEBUG_VARIABLE = "BRIDGE_BOT_DEBUG"
# Asks the Python SDK to report the files that the bot opens. A report goes to the bot's output, where the referee
# takes it out again: the mark, "r" for reading or "w" for writing, the absolute path and a zero byte.
REPORT_FILES_VARIABLE = "BRIDGE_BOT_REPORT_FILES"
FILE_REPORT_MARK = b"\0bridge-file:"

# In bytes.
LARGEST_REQUEST = 1 << 20
LONGEST_EXPLANATION = 200
LONGEST_NOTE = 4096
