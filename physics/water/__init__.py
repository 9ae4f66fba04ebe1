"""Real water: the sea, a hull's coefficients from a panel solution, and the forces that follow.

To read it, start at forces.py. `WetHull` gathers what those forces need.
"""

from kinelab.physics.water.forces import (
    CHEAP_PACE,
    Result,
    Surroundings,
    Water,
    WaterState,
    Work,
    feel_sea,
    settle,
    water_loads,
)
from kinelab.physics.water.local_sea import surface_height
from kinelab.physics.water.memory import stored_energy
from kinelab.physics.water.waves import MOST_LAYERS, SEA_STATES, Kind, Layer, Sea, eased
from kinelab.physics.water.wet_hull import Fluids, WetHull

# fmt: off
__all__ = [
    "CHEAP_PACE", "MOST_LAYERS", "SEA_STATES", "Fluids", "Kind", "Layer", "Result", "Sea", "Surroundings",
    "Water", "WaterState", "WetHull", "Work", "eased", "feel_sea", "settle", "stored_energy",
    "surface_height", "water_loads",
]
# fmt: on
