"""What a vehicle weighs with its fuel, and where that puts its CG."""

import numpy as np

from kinelab.physics.kit import Array, Values


def loaded_mass(values: Values) -> float:
    return float(values["mass"] + values["fuel"] * values["fuel_mass"])


def loaded_cg(values: Values) -> Array:
    """In the vehicle's axes. The fuel's moment changes evenly between the shares in `fuel_places`."""
    cg, rows = np.array(values["cg_offset"], float), sorted(values["fuel_places"])
    if not rows:
        return cg
    rows = [rows[0]._replace(fuel=0.0), *rows, rows[-1]._replace(fuel=1.0)]
    shares = np.array([row.fuel for row in rows])
    moments = shares * np.array([row.position for row in rows]).T
    moment = np.array([np.interp(values["fuel"], shares, part) for part in moments])
    return np.asarray(cg + moment * values["fuel_mass"] / loaded_mass(values))
