"""The house robots. They use only `harness.sdk` and `harness.rules`, as any other bot would."""
