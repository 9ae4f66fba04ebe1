"""Kinelab's physics: four scenes on one compiled core, with no graphics, threads or clock."""

from kinelab.physics.analysis.gear import export_table, gear_report
from kinelab.physics.analysis.hulls import hydro
from kinelab.physics.analysis.landing import hardest_landing, land
from kinelab.physics.analysis.response.curves import Response, response
from kinelab.physics.analysis.solving.fit import Fit, fit
from kinelab.physics.analysis.solving.solve import Solution, solve
from kinelab.physics.analysis.sweep_axes import Each
from kinelab.physics.analysis.sweeps import odds, sweep
from kinelab.physics.analysis.tuning import plan_tuning, tune
from kinelab.physics.analysis.vehicles import open_vehicle
from kinelab.physics.appearance import Appearance
from kinelab.physics.errors import InputError, KinelabError, SceneError, SimulationError, UntrustedScene
from kinelab.physics.history import History
from kinelab.physics.scenario import Edit, Scenario
from kinelab.physics.scenes import SCENE_NAMES
from kinelab.physics.simulation import Simulation
from kinelab.physics.spec.channels import Event

__all__ = [
    "SCENE_NAMES",
    "Appearance",
    "Each",
    "Edit",
    "Event",
    "Fit",
    "History",
    "InputError",
    "KinelabError",
    "Response",
    "Scenario",
    "SceneError",
    "Simulation",
    "SimulationError",
    "Solution",
    "UntrustedScene",
    "export_table",
    "fit",
    "gear_report",
    "hardest_landing",
    "hydro",
    "land",
    "odds",
    "open_vehicle",
    "plan_tuning",
    "response",
    "solve",
    "sweep",
    "tune",
]
