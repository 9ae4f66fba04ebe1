"""A designer's places and weights, which count from the stern, the centreline and the keel."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.scenes.splashdown.hull import hull_of
from kinelab.physics.scenes.splashdown.loading import Condition
from kinelab.physics.spec.params import Values


def datum(values: Values) -> Array:
    """In the hull's axes: its aftmost x, the middle of its beam, and its lowest z."""
    low, high = hull_of(values).bounds
    return np.array([low[0], (low[1] + high[1]) / 2, low[2]])


def cg_place(values: Values) -> tuple[float, ...]:
    return tuple((np.round(values["cg_offset"] - datum(values), 12) + 0.0).tolist())


def cg_offset_for(values: Values, place: Sequence[float]) -> tuple[float, ...]:
    return tuple((np.round(datum(values) + place, 12) + 0.0).tolist())


def loaded_as(values: Values, condition: Condition) -> dict[str, Any]:
    """The changes that load the hull so."""
    return {"mass": condition.mass, "cg_offset": cg_offset_for(values, condition.cg)}


def is_loaded_as(values: Values, condition: Condition) -> bool:
    near = math.dist(condition.cg, cg_place(values)) < 1e-6 * hull_of(values).size.max()
    return bool(near and math.isclose(condition.mass, values["mass"], rel_tol=1e-6))


def condition_named(values: Values, name: str) -> Condition:
    conditions: dict[str, Condition] = {each.name.casefold(): each for each in values["conditions"]}
    if not conditions:
        raise InputError(f"there is no condition {name!r}: name a scenario that keeps loading conditions")
    if (wanted := str(name).strip().casefold()) not in conditions:
        raise unknown_name("condition", str(name), [each.name for each in conditions.values()])
    return conditions[wanted]
