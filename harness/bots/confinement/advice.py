"""What a user is told when a confined bot fails."""

import shlex


def trust_advice(name: str) -> str:
    """`name` may be that of a part, such as NAME.cards, which --trust takes too."""
    return (
        f"{name} was confined: it has no network, GPU or keys from your environment, and cannot write in its folder. "
        f"If it needs any of those and you trust it, add --trust {shlex.quote(name)}"
    )
