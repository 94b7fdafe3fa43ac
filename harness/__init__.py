"""A referee for contract-bridge bots. The public interface is `harness.api`, `harness.sdk` and `harness.rules`."""

__version__ = "0.2.0"
