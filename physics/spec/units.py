"""Units that users and code see differently. A unit given as plain text is never converted."""

import math


class _Angular(str):
    """Users see degrees; code sees radians."""


DEGREES: str = _Angular("°")
DEGREES_PER_SECOND: str = _Angular("°/s")


def size_in_code(unit: str) -> float:
    """What one of the users' units is to a kernel."""
    return math.pi / 180.0 if isinstance(unit, _Angular) else 1.0
