"""Keeps what a view works out from a run's values, which change far less often than frames are drawn."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from kinelab.physics.spec.params import Values

Result = TypeVar("Result")
_MOST_KEPT = 16  # the run, its forecast and its pins


def per_values(work: Callable[[Values], Result]) -> Callable[[Values], Result]:
    """It goes by identity, since an edit makes new values and never changes the old."""
    kept: dict[int, tuple[Values, Result]] = {}  # holding the values keeps their id from being used again

    @wraps(work)
    def remembered(values: Values) -> Result:
        if (known := kept.get(id(values))) is None:
            if len(kept) >= _MOST_KEPT:
                kept.clear()
            known = kept[id(values)] = (values, work(values))
        return known[1]

    return remembered
