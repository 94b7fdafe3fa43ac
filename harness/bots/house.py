"""Makes entrants of the house robots, which are the bots that come with the harness."""

from importlib.util import find_spec
from pathlib import Path

from harness.bots.endpoints import Program
from harness.bots.entrant import Entrant
from reference_bots import MASTER_VERSION

_NATURAL = "Five-card majors, 15-17 notrump, Stayman, transfers, weak twos, strong 2C, negative doubles, Blackwood"
SYSTEMS = {
    "random": "None: its calls mean nothing",
    "beginner": "Natural, with no conventions; opens with 12 points",
    "intermediate": _NATURAL,
    "expert": _NATURAL,
    "master": (
        "Two-over-one, five-card majors, 14-17 notrump, Stayman, transfers, weak twos, strong 2C, Jacoby 2NT, "
        "splinters, Drury, inverted minors, new minor and fourth suit forcing, negative and support doubles, Michaels, "
        "unusual 2NT, Landy, 1430 key cards. Light and aggressive in competition. Leads fourth best and top of a "
        "sequence; a high spot card encourages, or on declarer's lead shows an even number"
    ),
}


def house_robot(level: str) -> Entrant:
    found = find_spec("reference_bots")
    assert found is not None and found.origin is not None
    package = Path(found.origin).parent
    # A robot builds on the levels below it, so their code is part of it.
    levels = list(SYSTEMS)[: list(SYSTEMS).index(level) + 1]
    files = tuple(path for each in levels for path in (package / each, package / f"{each}.py") if path.exists())
    program = Program(
        spec=level,
        command=("{python}", "-P", "-u", "-m", "reference_bots", level),
        # Not the package itself, whose random.py a relative PYTHONPATH would put before the standard library's.
        folder=package.parent,
        files=files,
        house=True,
        house_version=MASTER_VERSION if level == "master" else "",
    )
    return Entrant(name=level, endpoint=program, system=SYSTEMS[level])
