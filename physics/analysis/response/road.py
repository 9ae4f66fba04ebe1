"""A vehicle's small motions as it rolls over a sine road, from any table of points.

    (M·s² + C·s + K)·q = F,  with s = iω

q is the CG's three shifts and the body's three turns, in level axes along its path. Each point meets the road
with the delay of its own place. The ground pushes along its normal, so a slope also pushes the wheels back
and aside, below the CG; and tyres that grip make the body roll about the ground, not about its CG.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from kinelab.physics.analysis.response.linear import (
    SIGNS,
    SPRUNG,
    Linear,
    Solved,
    levers,
    natural_modes,
    round_up,
    sprung,
)
from kinelab.physics.core import orbiter_contact
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.struts import LEAST_UPRIGHT
from kinelab.physics.errors import InputError
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.touchdown import cruise
from kinelab.physics.scenes.touchdown.readouts import rest_of
from kinelab.physics.scenes.touchdown.vehicle import build
from kinelab.physics.spec.params import Values

_X, _Y, _Z = np.eye(3)
_SAMPLES = 200
_GRIPPING = 1e5  # 1/s: a damper, over the mass, so strong that a tyre does not slip
_SLIP_ROUNDS = 12
_STEEPEST = 0.25  # of the road, past which its normal is no longer nearly upright
_SURGE = 0.25  # the share by which the speed may swing
_SQUARED = 0.1  # the share that a square law may add to a damper
_ONE_AXLE = 0.05  # of the longest arm
_MOST_SCRUB = 0.15  # of the torque that rolls it
_OFF_SPEED = 0.02
_OFF_COURSE = 1.0  # degrees
_UNDISTURBED = ("slope", "yaw", "throttle", "steer", "brake", "brake_left", "brake_right", "lift")


class OnRoad(Linear):
    scene, kind, units = "touchdown", "road", ("m/m", "°/cm", "°/cm")
    channels = ("height", "pitch", "roll", "speed", "heading")
    patience = 100

    def __init__(self, values: Values) -> None:
        self.values = {**values, **dict.fromkeys(_UNDISTURBED, 0.0)}
        rest = rest_of(self.values)
        if rest is None or not all(mode.frequency for mode in rest.modes.values()):
            raise InputError(
                "this vehicle has no steady upright rest to swing about; stiffen or spread its points"
            )
        model = build(self.values)
        self._rest, self._gear, self._law = rest, model.gear, values["contact_law"]
        self.wavelength = values["bump_spacing"]
        skew = math.tan(math.radians(values["bump_skew"]))
        self._wave = 2 * math.pi / values["bump_spacing"] * np.array([1, skew, 0])  # radians a metre
        self.height = values["bump_height"] or significant(0.2 * float(rest.depths.max()), 1)
        self._mass = np.diag([model.mass.total] * 3 + [0.0] * 3)
        self._mass[3:, 3:] = rest.rotation @ np.array(model.mass.inertia) @ rest.rotation.T
        self._lay_out()
        stiffness, damping = self._spring_matrices()
        self.modes = natural_modes(sprung(stiffness), sprung(damping), sprung(self._compliance()))
        if (wheelbase := float(np.ptp(self._arms[:, 0]))) >= 0.1:
            self.spacing_in_step = significant(wheelbase, 4)
        if skew and self._grips.any():
            self.notes = ("Roll leaves out the tyres' scrub, which can change it by 15% of its peak.",)
        if values["road"] == "sine" and values["bump_height"] and values["cruise_speed"] > 0:
            self.present = values["cruise_speed"] / self.wavelength

    def _lay_out(self) -> None:
        """The points that bear it: where each touches, and how its load changes with its travel."""
        rest, gear = self._rest, self._gear
        self._every_arm = gear.points["arm"] @ rest.rotation.T
        self._bearing = bearing = rest.loads > 0
        self._points = points = gear.points[bearing]
        self._loads, self._travels = rest.loads[bearing], rest.depths[bearing]
        self._struts = points["strut"] @ rest.rotation.T
        self._axes = np.where(self._struts.any(axis=1, keepdims=True), self._struts, _Z) * gear.on_struts
        self._upright = (
            np.maximum(self._axes[:, 2], LEAST_UPRIGHT) if gear.on_struts else np.ones(len(points))
        )
        self._arms = self._every_arm[bearing]
        self._feet = self._arms + self._axes * self._travels[:, None]
        self._stop = (
            gear.compression_limit if self._law == "physical" and gear.compression_limit else math.inf
        )
        self._springs = points["stiffness"] * (1 + gear.bump_stop_scale * (self._travels > self._stop))
        if self._law == "orbiter":
            self._springs *= self._travels < orbiter_contact.DEEPEST
        # Over a small swing, two dampers act as their mean.
        self._dampers = (points["damping"] + points["rebound"]) / 2 if gear.on_struts else points["damping"]
        self._pushes = levers(self._feet, _Z)
        # One height for all, or tyres a hair apart in height would lock the roll between them.
        ground = np.average(self._feet[:, 2], weights=self._loads)
        self._sideways = levers(self._feet * (1, 1, 0) + ground * _Z, _Y)
        self._grips = np.sqrt(np.maximum(points["mu_across"] ** 2 - points["mu_along"] ** 2, 0))

    def _by_motion(self) -> tuple[Array, Array, Array]:
        """For each point and each motion of the body: the change of its travel, its rate, and its lean."""
        upright = self._upright[:, None]
        leaning = np.hstack([0 * self._struts, np.cross(self._struts, _Z)]) / upright
        travel = -levers(self._arms, _Z) / upright - self._travels[:, None] * leaning
        return travel, -self._pushes / upright, leaning

    def _spring_matrices(self) -> tuple[Array, Array]:
        """K and C of the points' loads alone."""
        (travel, rate, leaning), loads = self._by_motion(), self._loads[:, None]
        stiffness = -self._pushes.T @ ((self._springs / self._upright)[:, None] * travel - loads * leaning)
        # A turn, or a slide up a strut, moves the place where the standing load acts.
        stiffness[3:] -= (loads * np.cross(self._axes, _Z)).T @ travel
        for axis, way in enumerate(np.eye(3), start=3):
            stiffness[3:, axis] -= self._loads @ np.cross(np.cross(way, self._feet), _Z)
        return stiffness, -self._pushes.T @ ((self._dampers / self._upright)[:, None] * rate)

    def _compliance(self) -> Array:
        """The inverse of the mass, with the tyres that grip held from sliding aside."""
        held = self._sideways[self._grips > 0]
        return np.asarray(np.linalg.inv(self._mass + 1e8 * self._mass[0, 0] * held.T @ held))

    def usual_frequencies(self) -> Array:
        highest = max(self.modes[name].frequency for name in ("heave", "pitch"))
        most = round_up(max(2.5 * highest, 1.1 * (self.present or 0)))
        return np.linspace(0, most, _SAMPLES + 1)[1:]

    def solve(self, frequencies: Array) -> Solved:
        s, speeds = 2j * math.pi * frequencies[:, None], frequencies[:, None] * (self.wavelength or 0)
        every_rise = np.exp(1j * (self._every_arm - self._arms[:, 0].max() * _X) @ self._wave)
        rises, loads, upright = every_rise[self._bearing], self._loads, self._upright
        slopes = 1j * rises[:, None] * self._wave

        # What the road alone does to each point, with the body held still.
        leaned = -(self._struts * slopes).sum(axis=1) / upright
        pressed = rises / upright - self._travels * leaned
        pushed = (self._springs * pressed + s * self._dampers * rises / upright) / upright - loads * leaned
        travel, rate, leaning = self._by_motion()
        by_motion = (self._springs / upright)[:, None] * travel - loads[:, None] * leaning
        by_rate = (self._dampers / upright)[:, None] * rate
        rolling = -self._points["mu_along"][:, None] * levers(self._feet, _X)
        if self._law == "orbiter":  # its friction goes with the spring alone, and fades at low speeds
            rolling = 0 * rolling
        forces = pushed @ (self._pushes + rolling) - loads @ levers(self._feet, slopes)
        forces[:, 3:] += (loads * pressed) @ np.cross(self._axes, _Z)

        stiffness, damping = self._spring_matrices()
        stiffness, damping, w = (
            stiffness - rolling.T @ by_motion,
            damping - rolling.T @ by_rate,
            s[:, :, None],
        )
        system = w * w * self._mass + w * damping + stiffness
        # The cruise control pushes at the ground, against any swing of the speed.
        driving = self._loads @ levers(self._feet, _X) / self._loads.sum()
        system[:, :, 0] += self._mass[0, 0] * (cruise._PROPORTIONAL * s + cruise._INTEGRAL) * driving
        motions, aside = self._with_tyres(system, forces, s, speeds)

        size, depths = self.height / 2, self._rest.depths
        swings = size * np.abs(pressed + motions @ travel.T)
        load_swings = size * np.abs(pushed + motions @ by_motion.T + s * (motions @ by_rate.T))
        reaches = size * np.abs(every_rise - motions @ levers(self._every_arm, _Z).T)
        gaps = np.where((depths == 0) & (self._gear.points["stiffness"] > 0), self._every_arm[:, 2], math.inf)
        lifts = (swings > self._travels) | ((load_swings > loads) & (self._law != "orbiter"))
        squared = np.maximum(self._points["square"], self._points["square_rebound"]) * np.abs(s) * swings
        deepest = orbiter_contact.DEEPEST if self._law == "orbiter" else math.inf
        sliding = (size * aside > self._grips * (loads - load_swings / 2)) & (self._grips > 0)
        rolls = size * np.abs(motions[:, 3:4])
        crabs = abs(self._rest.rotation[0] @ self._gear.axle) > math.radians(_OFF_COURSE)
        faults = {
            "Orbiter's law skews its rolling direction, so it cannot run straight": np.full(
                speeds.shape, crabs
            ),
            "a wheel lifts": lifts,
            "it meets a bump stop": swings > np.abs(self._stop - self._travels),
            "another point touches the road": reaches > gaps + self._rest.height,
            "a point passes Orbiter's cap of 1 m": swings > np.abs(deepest - self._travels),
            "a tyre slides aside": sliding & (self._law != "orbiter"),
            "its rigid tyres scrub, and hinder the roll": self._scrubs(size * slopes[:, 1], rolls, s),
            "its square-law dampers take over": squared > _SQUARED * self._dampers,
            "the road is too steep": np.full(speeds.shape, size * math.hypot(*self._wave) > _STEEPEST),
            "it is too slow to climb the crests evenly": size * np.abs(s * motions[:, :1]) > _SURGE * speeds,
        }
        return Solved(motions[:, SPRUNG] * SIGNS, {why: rows.any(axis=1) for why, rows in faults.items()})

    def _scrubs(self, cambers: Array, rolls: Array, s: Array) -> Array:
        """Two rigid tyres on one axle cannot both grip where the road leans differently under them, or where
        they stand at different heights as the body rolls. Their friction is then whole.
        """
        if not self._wave[1] or self._law == "orbiter":  # a leaning load rolls it too little to matter
            return np.zeros(s.shape, bool)
        x, y, z = self._feet.T
        axle = (np.abs(x[:, None] - x) < _ONE_AXLE * np.abs(self._feet).max()) * (self._grips > 0)
        axle, friction = axle / np.maximum(axle.sum(axis=1, keepdims=True), 1), self._grips * self._loads
        jacking = friction @ np.abs(cambers - axle @ cambers) / (self.height / 2 * self._springs.sum())
        torques = friction @ np.abs(z - axle @ z) + 2 / math.pi * friction @ np.abs(y - axle @ y) * rolls
        natural, ratio = self.modes["roll"]
        omega, inertia = 2 * math.pi * natural, 1 / self._compliance()[3, 3]
        needed = inertia * np.abs(s * s + 2 * ratio * omega * s + omega * omega) * rolls
        return np.asarray((torques > _MOST_SCRUB * needed) | (jacking > _MOST_SCRUB / 3))

    def _with_tyres(self, system: Array, forces: Array, s: Array, speeds: Array) -> tuple[Array, Array]:
        """The motions, and the size of each point's force across its path."""
        points, gripping = self._points, _GRIPPING * self._mass[0, 0]
        slips = s[:, :, None] * self._sideways - speeds[:, :, None] * np.eye(6)[5]  # a yawed wheel steers
        # A point that slides along its path is only damped across it.
        dampers = np.where(self._grips > 0, gripping, points["mu_across"] * self._loads / speeds)
        pressure = points["stiffness"] * np.minimum(self._travels, orbiter_contact.DEEPEST_GRIP)
        for _ in range(_SLIP_ROUNDS if self._law == "orbiter" else 1):
            across = self._sideways.T @ (dampers[:, :, None] * slips)
            motions = np.linalg.solve(system + across, forces[..., None])
            slipping = np.abs(slips @ motions)[..., 0]
            found = dampers * slipping
            # Orbiter's friction goes as √v, which over a cycle damps as 1.113 times its value at the peak.
            peak = np.maximum(self.height / 2 * slipping * orbiter_contact._FULL_GRIP_SPEED, 1e-12)
            dampers = np.minimum(1.113 * points["mu_across"] * pressure / np.sqrt(peak), gripping)
        return motions[..., 0], found

    def scales(self, frequencies: Array) -> Array:
        return np.tile([1.0, math.degrees(0.01), math.degrees(0.01)], (len(frequencies), 1))

    def changes_at(self, frequency: float) -> dict[str, Any]:
        speed = significant(frequency * (self.wavelength or 0), 6)
        road = {"road": "sine", "bump_height": self.height, "cruise_speed": speed, "start": "at_rest"}
        return road | dict.fromkeys(_UNDISTURBED, 0.0)

    def measured(self, history: Mapping[str, Array]) -> Array:
        return np.array([history["height"], np.radians(history["pitch"]), np.radians(history["roll"])])

    def strayed(self, history: Mapping[str, Array], frequency: float) -> str:
        speed, wanted = float(history["speed"].mean()), frequency * (self.wavelength or 0)
        turn = np.abs(history["heading"] - 90).mean()
        if np.abs(self.measured(history)[1:]).max() > math.radians(80):
            return "it overturned"
        if abs(speed / wanted - 1) > _OFF_SPEED:
            return f"it ran at {speed:.3g} m/s, not {wanted:.3g}"
        return f"the road turned it by {turn:.2g}°" if turn > _OFF_COURSE else ""
