"""A floating hull's small motions in regular waves, from the coefficients that real water's runs use.

    (−ω²·(M + A) − iω·(Z + B) + C)·ξ = F + B·u

ξ is the hull's six motions in its own axes, and goes as e^(−iωt), as in water/floating.py. A is the sudden
added mass, Z the memory of its own waves, C the buoyancy's stiffness and u the water's motion. B is the
damping that takes as much energy in a cycle as the quadratic drag does, so it grows with the waves' height.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from kinelab.physics.analysis.buoyancy_surface import heel_and_trim
from kinelab.physics.analysis.response.linear import (
    MOTIONS,
    SIGNS,
    SPRUNG,
    Linear,
    Solved,
    levers,
    natural_modes,
    round_up,
    sprung,
)
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.statics import Mode
from kinelab.physics.core.vectors import as_vec
from kinelab.physics.errors import InputError
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.splashdown import landing
from kinelab.physics.scenes.splashdown.params import PARAMS
from kinelab.physics.spec.params import Values
from kinelab.physics.water import Fluids, Kind, Sea, memory
from kinelab.physics.water.face_drag import FACES, wetness
from kinelab.physics.water.floating import HEADINGS
from kinelab.physics.water.forces import _EDDIES, _wake
from kinelab.physics.water.shape import to_hull_axes

_SAMPLES = 110
_DRAG_ROUNDS = 10  # each halves the error, or better
_STIFFNESS_CHANGE = 0.1  # past this share, the buoyancy is no longer a linear spring
_TILTS = np.radians([1, 2, 4, 6, 8, 11, 14, 18, 22, 26, 30])
_MOST_TURN = math.radians(2)
_STEEPEST = 1 / 25  # height over length; in steeper waves, runs part from the curves by over a tenth
_MOST_DRIFT = 0.02  # of the waves' speed
_HEADING = ("r_xx", "r_yx", "r_xy", "r_yy", "r_xz", "r_yz")
_UP = ("r_zx", "r_zy", "r_zz")


class InWaves(Linear):
    scene, kind, units = "splashdown", "waves", ("m/m", "°/°", "°/°")
    channels = ("z", "vx", "vy", *_UP, *_HEADING)
    patience = 12  # in time the waves turn a free hull, and carry it along

    def __init__(self, values: Values) -> None:
        self.values = {**values, "water_model": "real", "parachutes": 0}
        model = landing.build(self.values)
        hull, mass = landing.wet_hull_of(model.hull), model.plain.mass
        density, gravity = values["water_density"], values["gravity"]
        lifted = density * hull.shape.volume
        if not gravity > 1e-6 or not 1e-5 * lifted < mass.total < 0.999 * lifted:
            raise InputError("this hull has no waterline to float at; check its mass, the water and gravity")
        self._water = hull.water(Fluids(*map(float, (density, gravity, values["water_drag"], 0))), mass, ())
        self._rest = rest = hull.floating(mass.total / lifted, mass.cg)
        pose, self._cg, self._weight = rest.pose, np.array(mass.cg), mass.total * gravity
        radius = values["bag_radius"] * values["bag_inflation"] ** (1 / 3)
        if radius and (model.plain.bags @ pose.up - radius < pose.level).any():
            raise InputError(
                "its bags are in the water, and the curves leave bags out; set bag_inflation = 0"
            )
        self._turn = to_hull_axes(pose.up)
        self._sudden = hull.sudden_added_mass(as_vec(pose.up), pose.level, rest.share)
        self._mass = self._water.body_mass + density * self._sudden
        self._waterplane, self._stiffness = self._springs()
        self._limits = self._linear_range()
        self.height = values["wave_height"] or significant(0.1 * float(hull.shape.half_size.min()), 1)
        self.modes = {name: self._mode(name) for name in MOTIONS}
        self.present = 1 / values["wave_period"] if model.sea.kind == Kind.REGULAR else None
        if (tilt := math.degrees(math.acos(min(pose.up[2], 1.0)))) > 10:
            self.notes = (f"It floats {tilt:.0f}° from upright, and these are its motions about that rest.",)
        if values["wave_direction"] % 90:
            self.notes += (
                "The curves hold its heading, though waves from an angle slowly turn a free hull.",
            )

    def _righting(self, tilts: Array) -> Array:
        """The torques that resist turns about level y and x, with its volume kept."""
        rest, angle = self._rest, math.hypot(*tilts)
        lean = (tilts[1] * rest.axes[1] - tilts[0] * rest.axes[0]) / angle
        pose = rest.shape.afloat(math.cos(angle) * rest.pose.up + math.sin(angle) * lean, rest.share)
        return np.asarray(self._weight * rest.axes[[1, 0]] @ np.cross(self._cg - pose.cb, pose.up))

    def _springs(self) -> tuple[Array, Array]:
        """The waterplane's stiffness, and the whole of it with the CG's height. Both are in level axes."""
        rest, water, small = self._rest, self._water, 1e-3
        whole, middle = np.zeros((6, 6)), levers((rest.axes @ rest.pose.middle)[None], np.eye(3)[2])
        whole += water.density * water.gravity * rest.pose.area * middle.T @ middle
        for axis, tilts in zip(SPRUNG[1:], small * np.eye(2), strict=True):
            whole[SPRUNG[1:], axis] += (self._righting(tilts) - self._righting(-tilts)) / (2 * small)
        pendulum = self._weight * float(rest.pose.up @ (rest.pose.cb - self._cg))
        return whole - np.diag([0, 0, 0, pendulum, pendulum, 0]), whole

    def _linear_range(self) -> Array:
        """How far it can heave, pitch and roll against the surface while the buoyancy is a linear spring."""
        rest, limits = self._rest, []
        changes = np.linspace(0.05, 0.95, 10) * min(rest.share, 1 - rest.share)
        levels = [
            [rest.shape.afloat(rest.pose.up, rest.share + s * c).level for s in (1, -1)] for c in changes
        ]
        ladders = [(np.array(levels) @ (0.5, -0.5), changes)]
        for index, way in enumerate(np.eye(2)):
            torques = [(self._righting(tilt * way) - self._righting(-tilt * way))[index] for tilt in _TILTS]
            ladders.append((_TILTS, np.array(torques)))
        for name, (sizes, forces) in zip(MOTIONS, ladders, strict=True):
            rates = forces / sizes
            neutral = name != "heave" and np.abs(forces).max() < 2e-3 * self._weight * rest.shape.reach
            departure = np.maximum.accumulate(np.abs(rates - rates[0]) / (abs(rates[0]) + 1e-300))
            # Over a swing it feels a mean of those rates, which has three quarters of the change at its ends.
            limits.append(sizes[-1] if neutral else np.interp(_STIFFNESS_CHANGE / 0.75, departure, sizes))
        return np.array(limits)

    def _mode(self, name: str) -> Mode:
        """Its added mass depends on its frequency, so each is found from the other in turn."""
        omega, mode = math.sqrt(self._water.gravity / self._water.reach), Mode(0.0, 0.0)
        for _ in range(8):
            made = self._turn.T @ memory.impedance(self._water.memory, np.array([omega]))[0] @ self._turn
            compliance = np.linalg.inv(self._turn.T @ self._mass @ self._turn - made.imag / omega)
            following = compliance[:, SPRUNG] @ np.linalg.inv(sprung(compliance))  # it also surges and sways
            damping = following.T @ made.real @ following
            mode = natural_modes(sprung(self._stiffness), damping, sprung(compliance))[name]
            omega, before = 2 * math.pi * mode.frequency, omega
            if not omega or abs(omega / before - 1) < 1e-3:
                break
        return mode

    def usual_frequencies(self) -> Array:
        periods = [1 / mode.frequency for mode in self.modes.values() if mode.frequency]
        longest = round_up(max(2.5 * min(periods), 1.5 * max(periods), 1.1 / (self.present or math.inf)))
        shortest = min(0.4 * min(periods), 0.9 / (self.present or 1e-9))
        return 1 / np.geomspace(longest, shortest, _SAMPLES)

    def solve(self, frequencies: Array) -> Solved:
        rest, water, turn = self._rest, self._water, self._turn
        omega = 2 * math.pi * frequencies
        numbers, direction = omega**2 / water.gravity, math.radians(self.values["wave_direction"])
        way, k = np.array([math.cos(direction), math.sin(direction), 0.0]), numbers[:, None]

        # The sea as a plane under the hull (see water/local_sea.py), in level axes.
        along = way @ rest.axes
        felt = np.exp(-0.5 * k**2 * (along @ rest.shape.spread @ along))
        reaching = felt * np.exp(-k * (rest.pose.level - rest.pose.up @ rest.pose.cb))
        tilt = 1j * k * np.cross(way, (0, 0, 1))
        plane = felt * np.hstack([0 * tilt + np.eye(3)[2], tilt])
        orbit = reaching * np.hstack([0 * tilt + 1j * way + np.eye(3)[2], tilt])
        pressure = -self._weight * k * orbit[:, :3]
        lift = plane @ self._waterplane + np.hstack([pressure, np.cross(rest.axes @ rest.pose.cb, pressure)])

        w, orbit = omega[:, None, None], orbit @ turn.T
        moved = -(w**2) * water.density * self._sudden - 1j * w * memory.impedance(water.memory, omega)
        forces = lift @ turn.T + np.einsum("nij,nj->ni", moved, orbit) + self._leftover(numbers, direction)
        system = moved - w**2 * water.body_mass + turn @ self._stiffness @ turn.T
        # Through the water, which is what the drag acts on.
        forces -= np.einsum("nij,nj->ni", system, orbit)
        free = np.linalg.solve(system, forces[..., None])[..., 0]
        dragged = self._dragged(system, forces, omega, free)
        level = (dragged + orbit) @ turn

        def at_cg(motions: Array) -> Array:
            cg = rest.axes @ self._cg
            found = motions[:, SPRUNG] * SIGNS
            found[:, 0] = motions @ levers(cg[None], np.eye(3)[2])[0]
            return np.asarray(np.conj(found * np.exp(-1j * k * (way @ cg))))

        against = (level - plane)[:, SPRUNG]
        against[:, 0] = (level - plane) @ levers((rest.axes @ rest.pose.middle)[None], np.eye(3)[2])[0]
        steepness = [
            Sea(Kind.REGULAR, self.height, 1 / each, gravity=water.gravity).steepness for each in frequencies
        ]
        faults = {
            "such waves would break": np.array(steepness) > 1,
            "it moves too far for its buoyancy to be a linear spring": (
                np.linalg.norm(self.height / 2 * against / self._limits, axis=1) > 1
            ),
            "waves this steep soon turn it and carry it off": self.height * numbers > 2 * math.pi * _STEEPEST,
            "the waves are too short for its panels": numbers > rest.radiation.numbers[-1],
        }
        return Solved(at_cg(level), faults, at_cg((free + orbit) @ turn))

    def _leftover(self, numbers: Array, direction: float) -> Array:
        """Between the two nearest headings, as a run takes it."""
        low, share = divmod(direction / (2 * math.pi) * HEADINGS, 1)
        both = self._rest.leftover_forces(numbers, self._sudden)[:, (int(low) + np.arange(2)) % HEADINGS]
        return np.asarray(self._water.density * self._water.gravity * (np.array([1 - share, share]) @ both))

    def _dragged(self, system: Array, forces: Array, omega: Array, motions: Array) -> Array:
        """A face bears ½ρ·(v·n)² for half of each cycle, which damps as ½ρ·|v·n|·4/3π would for all of it."""
        water, up, level = self._water, self._rest.pose.up, self._rest.pose.level
        faces, wet, wake = water.faces[0], np.zeros(FACES), _wake(water, as_vec(up), level)
        wetness(water.faces.view(np.recarray), as_vec(up), level, wet)
        places, normals = (np.column_stack([faces[n + axis] for axis in "xyz"]) for n in ("", "n"))
        meeting, rising = levers(places, normals).astype(float), np.outer(normals @ up, up)
        eddying = np.hstack([rising, meeting[:, 3:]])
        meeting[:, :3] += (wake ** (1 / 3) - 1) * rising
        rows = np.vstack([meeting, eddying])
        sizes = np.outer([1, _EDDIES * water.sharpness * (1 - wake)], wet * faces["area"]).ravel()
        sizes *= 2 / (3 * math.pi) * water.density * water.drag_scale
        rows, sizes = rows[sizes > 0], sizes[sizes > 0]
        dampers, speeds = (sizes[:, None, None] * rows[:, :, None] * rows[:, None]).reshape(-1, 36), None
        for _ in range(_DRAG_ROUNDS):
            # A row at a time: one large product would wake BLAS's threads, which then spin.
            found = self.height / 2 * omega[:, None, None] * np.abs(motions[:, None] @ rows.T)
            speeds = found if speeds is None else np.sqrt(speeds * found)
            drag = -1j * omega[:, None, None] * (speeds @ dampers).reshape(-1, 6, 6)
            motions = np.linalg.solve(system + drag, forces[..., None])[..., 0]
        return motions

    def scales(self, frequencies: Array) -> Array:
        slopes = (2 * math.pi * frequencies) ** 2 / self._water.gravity
        return np.column_stack([np.ones(len(slopes)), 1 / slopes, 1 / slopes])

    def changes_at(self, frequency: float) -> dict[str, Any]:
        pose, (low, high) = self._rest.pose, PARAMS["wave_period"].limits  # type: ignore[attr-defined]
        heel, trim = (round(float(angle), 3) + 0.0 for angle in heel_and_trim(pose.up))
        height = round(float(pose.up @ self._cg) - pose.level, 6)
        still = {"velocity": (0.0, 0.0, 0.0), "spin": (0.0, 0.0, 0.0), "parachutes": 0, "wind": 0.0}
        period = min(max(significant(1 / frequency, 6), low), high)
        sea = {"water_model": "real", "sea": "regular", "wave_height": self.height, "wave_period": period}
        return {**sea, "tilt": heel, "trim": trim, "height": height, **still}

    def eased_in(self) -> dict[str, Any]:
        return {"sea": "calm"}

    def measured(self, history: Mapping[str, Array]) -> Array:
        forward, left, up = self._rest.axes @ np.array([history[name] for name in _UP])
        return np.array([history["z"], np.arcsin(np.clip(forward, -1, 1)), np.arctan2(left, up)])

    def strayed(self, history: Mapping[str, Array], frequency: float) -> str:
        if np.abs(self.measured(history)[1:]).max() > math.radians(80):
            return "it capsized"
        rows = np.array([history[name] for name in _HEADING]).mean(axis=1).reshape(3, 2)
        x, y = self._rest.axes[0] @ rows
        turn = abs(math.atan2(y, x))
        if turn > _MOST_TURN:
            return f"the waves turned it by {math.degrees(turn):.0f}°"
        drift = math.hypot(history["vx"].mean(), history["vy"].mean())
        if drift > _MOST_DRIFT * self._water.gravity / (2 * math.pi * frequency):
            return f"the waves carry it at {drift:.2g} m/s, so it meets them less often"
        return ""
