"""The checker of bots and the verifier of records."""
