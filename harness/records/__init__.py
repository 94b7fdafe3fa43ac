"""The log, and the records that other bridge programs read and write."""
