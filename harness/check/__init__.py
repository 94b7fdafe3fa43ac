"""`check`: tests that a bot follows the protocol and the rules."""
