"""A run's outcomes in words."""

import math

from kinelab.app.wording.labels import with_unit
from kinelab.physics.rounding import significant
from kinelab.physics.spec.outcomes import Outcome


def figure(value: float | None, digits: int = 4) -> str:
    """Without an exponent, unless it is very large or very small."""
    return f"{significant(value, digits) + 0:.9g}" if value is not None and math.isfinite(value) else "–"


def outcome_text(outcome: Outcome, value: float) -> str:
    return with_unit(figure(value), outcome.unit) if math.isfinite(value) else "none"
