"""Kinelab's physics: four scenes on one compiled core, with no graphics, threads or clock."""

from kinelab.physics.errors import InputError, KinelabError, SimulationError
from kinelab.physics.history import History
from kinelab.physics.scenario import Edit, Scenario
from kinelab.physics.scenes import SCENE_NAMES
from kinelab.physics.simulation import Simulation
from kinelab.physics.spec.channels import Event

__all__ = [
    "SCENE_NAMES",
    "Edit",
    "Event",
    "History",
    "InputError",
    "KinelabError",
    "Scenario",
    "Simulation",
    "SimulationError",
]
