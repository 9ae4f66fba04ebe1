"""Real water: a run in a random sea, a slider's way to a new forecast, and a new hull beside Capytaine."""

import logging
import math
import statistics
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from harness import Result, median_times, require

from kinelab.app.session.lab import Lab
from kinelab.app.session.settings import Settings
from kinelab.physics import Scenario, Simulation
from kinelab.physics.formats.sources import open_source
from kinelab.physics.scenes.splashdown.hull import hull_of
from kinelab.physics.scenes.splashdown.landing import wet_hull_of
from kinelab.physics.water.memory import impedance
from kinelab.physics.water.waves import JONSWAP_WAVES

SECONDS = 60
EDITS = 15
AFLOAT = {"water_model": "real", "sea_state": 4, "wind": 10, "height": 0.2, "tilt": 0}
BALL = {**AFLOAT, "hull": "sphere", "hull_size": (2, 2, 2), "mass": 1025 * 2 / 3 * math.pi, "height": 0}
# A hemisphere's k·a, and its added mass and damping over ρV and ρVω (Hulme, J. Fluid Mech. 121, 1982).
HULME = np.array([(0.5, 0.5861, 0.3391), (1, 0.4284, 0.2484), (2, 0.3884, 0.1031)])


def edit_to_forecast(scenario: Scenario, name: str) -> float:
    """Every value is new, so nothing that depends on it has been kept."""
    lab, times = Lab(Settings()), []
    try:
        lab.open(scenario)
        lab.play(False)
        lab.settle()
        usual = lab.values[name]
        for step in range(1, EDITS + 1):
            began = time.perf_counter()
            lab.set({name: usual * (1 + step / 100)})
            lab.settle()
            times.append(time.perf_counter() - began)
            require(lab.forecast.end.values[name] == lab.values[name], "the forecast follows the edit")
            require(lab.forecast.last(lab.tick) == lab.tick + 1000, "the forecast covers 10 s")
    finally:
        lab.close()
    return statistics.median(times)


def worst_error(added_mass: Any, damping: Any) -> float:
    return float(np.abs(np.column_stack([added_mass, damping]) / (2 / 3 * math.pi) / HULME[:, 1:] - 1).max())


def our_coefficients() -> None:
    """All that comes before a new hull's first tick in a random sea."""
    wet_hull_of.cache_clear()
    Simulation("splashdown", **BALL).step()


def their_coefficients(rings: int, numbers: Any) -> Any:
    """Six motions at each wave number, and one heading of waves where we give 32."""
    import capytaine

    mesh = capytaine.mesh_sphere(resolution=(2 * rings, 4 * rings)).immersed_part()
    body = capytaine.FloatingBody(mesh, capytaine.rigid_body_dofs(), lid_mesh=mesh.generate_lid())
    problems = [
        capytaine.RadiationProblem(body=body, wavenumber=number, radiating_dof=motion, rho=1)
        for number in numbers
        for motion in body.dofs
    ]
    problems += [capytaine.DiffractionProblem(body=body, wavenumber=number, rho=1) for number in numbers]
    results = capytaine.BEMSolver().solve_all(problems, progress_bar=False)
    heave = [result for result in results if getattr(result, "radiating_dof", "") == "Heave"]
    heave.sort(key=lambda result: result.wavenumber)
    added_mass = [result.added_mass["Heave"] for result in heave]
    return added_mass, [result.radiation_damping["Heave"] / result.omega for result in heave], mesh.nb_faces


def new_hull() -> Result:
    """Capytaine gets the coarsest mesh that is as near to Hulme's values as ours."""
    logging.disable(logging.WARNING)
    hull = wet_hull_of(hull_of(Simulation("splashdown", **BALL).params))
    floating, frequencies = hull.floating(0.5, (0.0, 0.0, 0.0)), np.sqrt(HULME[:, 0])
    # Ours is judged as a run uses it, after the table's blend and the oscillators' fit.
    response = impedance(floating.memory(1.0, 1.0), frequencies)[:, 2, 2] / frequencies
    sudden = hull.sudden_added_mass((0.0, 0.0, 1.0), 0.0, 0.5)[2, 2]
    our_error = worst_error(sudden - response.imag, response.real)
    require(our_error < 0.05, "our hemisphere is within 5% of Hulme's")
    for rings in range(4, 13):
        *found, panels = their_coefficients(rings, HULME[:, 0])
        if worst_error(*found) <= our_error:
            break
    ours, theirs = median_times(
        our_coefficients, lambda: their_coefficients(rings, floating.radiation.numbers), rounds=3
    )
    peer = f"Capytaine, {panels} panels, within {worst_error(*found):.1%}"
    return Result(f"a new hull's coefficients, within {our_error:.1%}", ours, peer, theirs, faster=10)


def measure() -> Iterator[Result]:
    (run,) = median_times(lambda: Simulation("splashdown", **AFLOAT).advance(SECONDS), rounds=9)
    yield Result(f"{SECONDS} s in a sea of {JONSWAP_WAVES} waves", run, "real time", SECONDS, faster=200)
    for label, scenario in (
        ("afloat", open_source(Scenario("splashdown", AFLOAT, time=0.3))),
        ("landing", open_source("apollo_parachutes")),
    ):
        for name in ("wave_height", "mass"):
            taken = edit_to_forecast(scenario, name)
            yield Result(f"{label}, {name} to forecast", taken, "a tenth of a second", 0.1, slower=1)
    yield new_hull()
