"""The trials that real water is held to. The tests judge them, and water_plots.py draws them.

reference/sphere_decay_*.csv are every 20th sample of the measurements by Kramer et al., Energies 14, 269,
2021 (CC BY 4.0). reference/wave_response_*.csv were computed with Capytaine 3.0.
"""

import math

import numpy as np
from physics_support import ran, reference, sampled

from kinelab.physics import Simulation
from kinelab.physics.core import solids
from kinelab.physics.scenes.splashdown.hull import hull_of

REAL = {"water_model": "real"}
MODULE = {**REAL, "mass": 9300}
SPHERE = {
    **REAL,
    **{"hull": "sphere", "hull_size": (0.3, 0.3, 0.3), "mass": 7.056, "tilt": 0},
    **{"water_density": 998.2, "gravity": 9.82},
}
BOX = {**REAL, "hull": "box", "hull_size": (10, 4, 2), "mass": 1025 * 40, "tilt": 0}
# 3.85 m across, with its keel 1 m under the CG.
CAPSULE = {
    **REAL,
    **{"mass": 3900, "shield_radius": 4.69, "shield_centre": 3.69, "cone_angle": 33, "cone_apex": 2.378},
    **{"top_height": 2.2, "gyration": (0.87, 0.87, 0.66)},
}
APOLLO = {
    **REAL,
    **{"mass": 4932, "shield_radius": 4.694, "shield_centre": 3.694, "cone_angle": 33, "cone_apex": 2.437},
    **{"top_height": 2.23, "gyration": (0.872, 0.923, 0.657), "cg_offset": (0, -0.13, 0)},
}


def sphere_decay(millimetres):
    """Times, and the measured and the simulated heave over the drop's height."""
    table, drop = reference(f"sphere_decay_{millimetres}mm"), millimetres / 1000
    sim = ran("splashdown", table["time"][-1], **SPHERE, height=drop)
    return table["time"], table["heave_over_drop"], sampled(sim, "z", table["time"]) / drop


def write_cone(folder, half_angle, body_length):
    """Point down, 26 mm in radius, with a cylinder behind it."""
    radius = 0.026
    height = radius / math.tan(math.radians(half_angle))
    shoulder = [(radius, height)] * (body_length > 0)
    profile = [(0, 0), *shoulder, (radius, height + body_length), (0, height + body_length)]
    corners = solids.revolve(np.array(profile)).reshape(-1, 3)
    lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in corners.tolist()]
    lines += [f"f {i + 1} {i + 2} {i + 3}" for i in range(0, len(corners), 3)]
    path = folder / f"cone_{half_angle}_{body_length}.obj"
    path.write_text("\n".join(lines))
    return path, solids.mass_properties(corners.reshape(-1, 3, 3))[1][2]


def cone_peak(folder, half_angle, speed, body_length):
    path, centroid = write_cone(folder, half_angle, body_length)
    cone = {"hull": "mesh", "hull_file": str(path), "mass": 0.59, "water_density": 998, "tilt": 0}
    sim = ran("splashdown", 0.03, **REAL, **cone, height=centroid + 1e-4, velocity=(0, 0, -speed))
    return sim.outcomes["peak_g"]


def entry(seconds, speed, tilt, drift=0.0, **params):
    """A run that starts with the hull's lowest point a millimetre over the water."""
    values = Simulation("splashdown", **params).params
    up = np.array([0, math.sin(math.radians(tilt)), math.cos(math.radians(tilt))])
    lowest = ((hull_of(values).triangles.reshape(-1, 3) - values["cg_offset"]) @ up).min()
    return ran("splashdown", seconds, **params, tilt=tilt, height=1e-3 - lowest, velocity=(0, drift, -speed))


def at_rest(params):
    """The same, starting where Trick's water brings it to rest."""
    still = {"water_model": "trick", "height": 0, "tilt": 0, "linear_drag": 4 * params["mass"]}
    return {**params, "tilt": 0, "height": ran("splashdown", 15, **params | still).channels["z"]}


def steady_response(params, period, direction):
    """In steady small waves: heave over their amplitude, and roll and pitch over their slope."""
    sim = Simulation("splashdown", **params, water_drag=0, air_density=0)
    amplitude, frequency = 0.002, 2 * math.pi / period
    sim.advance(0.01)
    sim.set(sea="regular", wave_height=2 * amplitude, wave_period=period, wave_direction=direction)
    sim.advance(30 + 6 * period)
    last = slice(-round(400 * period), None)
    times = sim.history["time"][last]
    shapes = np.column_stack([np.cos(frequency * times), np.sin(frequency * times), times, times**0])
    heave, roll, pitch = (
        math.hypot(*np.linalg.lstsq(shapes, sim.history[name][last])[0][:2]) for name in ("z", "r_zy", "r_zx")
    )
    slope = amplitude * frequency**2 / sim.params["gravity"]
    return heave / amplitude, roll / slope, pitch / slope


def wave_response(hull, period):
    """Heave and pitch, in waves along x."""
    return steady_response(at_rest(BOX if hull == "box" else MODULE), period, 0)[::2]
