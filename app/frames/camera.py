"""Where the eye is. It follows simulated motion exactly, so uneven frame times cannot shake it."""

import contextlib
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from pyrr import matrix44

from kinelab.app.views.modelling import box_round
from kinelab.app.views.shapes import World
from kinelab.app.views.view import FLAT_CAMERAS, Aim, Framing, View
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.spec.params import number_within

MODE_LABELS = {
    "orbit": "Orbit",
    "chase": "Chase",
    "fixed": "Fixed",
    "wide": "Vehicle and target",
    "cockpit": "Cockpit",
    "side": "Side",
    "top": "Top",
    "front": "Front",
}
_FIELD, _COCKPIT_FIELD = 40.0, 100.0  # degrees, across the narrower side of the view
_NO_TURN = np.eye(4)
_STEEPEST = 89.0  # degrees: short of the pole, where the picture would flip
_ZOOM_LIMITS = (0.05, 3000.0)
_WIDE_LENS_ROOM = 1.5
_CHASE_AZIMUTH = 195.0
_GLIDE_SECONDS = 0.45
_LINE_OF_SIGHT = np.linspace(0.4, 1, 40)  # shares of the way from the focus to the eye
_FLAT_AIMS = {"side": (-90.0, 0.0), "top": (-90.0, 90.0), "front": (0.0, 0.0)}  # degrees, from the heading
_FLAT_DEPTH = 200.0  # how far a camera without perspective sees either way, in its distances from the focus


class Eye(NamedTuple):
    position: Array
    axes: Array  # rows: right, up and backward
    tangents: tuple[float, float]  # of half the field of view, across and up
    near: float
    # Without perspective, everything has the size that it would have at this depth. 0 for perspective.
    parallel: float = 0.0

    @property
    def level(self) -> bool:
        """Whether it sees the ground edge on, with no horizon."""
        return self.parallel > 0 and abs(self.axes[2, 2]) < 1e-9

    @property
    def gaze(self) -> tuple[float, ...]:
        """The shaders' uniform `parallel`."""
        return (*-self.axes[2], self.parallel)

    def clip_from_offset(self) -> Array:
        """Takes offsets from the eye, as row vectors. Drawn so, nothing jitters far from the origin."""
        view = _NO_TURN.copy()
        view[:3, :3] = self.axes.T
        if self.parallel:
            across, up = (self.parallel * tangent for tangent in self.tangents)
            reach = max(_FLAT_DEPTH * self.parallel, 2 * self.position[2])
            return np.asarray(view @ np.diag([1 / across, 1 / up, -1 / reach, 1]))
        across, up = (self.near * tangent for tangent in self.tangents)
        bounds = (-across, across, -up, up, self.near, self.near * 1e7)
        return np.asarray(view @ matrix44.create_perspective_projection_from_bounds(*bounds, dtype=float))

    def project(self, place: Array) -> tuple[float, float, float]:
        """Across and up the view, each from −1 to 1, and the depth, which is negative behind the eye."""
        right, up, backward = (self.axes @ (place - self.position)).tolist()
        depth = self.parallel or -backward
        size = max(abs(depth), 1e-9)
        return right / (size * self.tangents[0]), up / (size * self.tangents[1]), depth

    def place(self, across: float, up: float, depth: float) -> Array:
        """The point at some depth behind a place in the view."""
        if self.parallel:
            beside = self.position + self.parallel * self.ray(across, up)
            return np.asarray(beside + (self.parallel - depth) * self.axes[2])
        return np.asarray(self.position + depth * self.ray(across, up))

    def depth_of(self, place: Array) -> float:
        return float((self.position - place) @ self.axes[2])

    def ray(self, across: float, up: float) -> Array:
        """The direction of a place in the view, scaled to a depth of 1."""
        return np.asarray(np.array([across * self.tangents[0], up * self.tangents[1], -1.0]) @ self.axes)


class Camera:
    def __init__(self, view: View) -> None:
        self._view = view
        self.mode, self.azimuth, self.elevation, self.zoom = view.aim
        self.pan = np.zeros(3)  # in radii of the framed ball
        self._anchor: Array | None = None  # where the fixed camera stands
        self._last: tuple[Array, Array, float] | None = None  # eye, focus and radius as last seen
        self._glide_from: tuple[Array, Array] | None = None  # offsets from the vehicle when the glide began
        self._glide_left = 0.0
        self._vehicle = np.zeros(3)
        self._framing: Framing | None = None
        self._held = False
        self._before_flat = view.aim.mode

    @property
    def modes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self._view.cameras, *FLAT_CAMERAS)))

    @property
    def gliding(self) -> bool:
        return self._glide_left > 0

    def orbit(self, right: float, up: float) -> None:
        """Turns by a drag, in degrees."""
        self._leave("fixed", "cockpit", *FLAT_CAMERAS)
        self.azimuth = (self.azimuth - right) % 360
        self.elevation = min(max(self.elevation - up, -_STEEPEST), _STEEPEST)

    def slide(self, eye: Eye, across: float, up: float) -> None:
        """Pans by a drag, in halves of the view's width and height."""
        self._leave("cockpit")
        if self._last:
            position, focus, radius = self._last
            shift = (eye.ray(0, 0) - eye.ray(across, up)) * np.linalg.norm(focus - position)
            self.pan = self.pan + shift / radius

    def dolly(self, notches: float) -> None:
        factor = 0.87**notches
        self.zoom = min(max(self.zoom * factor, _ZOOM_LIMITS[0]), _ZOOM_LIMITS[1])
        if self.mode == "fixed" and self._last and self._anchor is not None:
            position, focus, radius = self._last
            if 0.2 < factor * np.linalg.norm(position - focus) / radius < 1e6:
                self._anchor = focus + (position - focus) * factor

    def set_mode(self, mode: str) -> None:
        self._begin_glide()
        aim = self._view.aim
        if self.mode in FLAT_CAMERAS:  # there is no gliding into perspective
            self._glide_left, self._last = 0.0, None
        else:
            self._before_flat = self.mode
        if mode == "fixed":
            self._anchor = self._last[0] if self._last else None
        elif mode == aim.mode:
            _, self.azimuth, self.elevation, self.zoom = aim
        else:
            self.azimuth = (
                _CHASE_AZIMUTH if mode == "chase" else aim.azimuth if aim.mode != "chase" else -30.0
            )
            self.elevation, self.zoom = 32.0 if mode == "wide" else aim.elevation, 1.0
        self.mode, self.pan = mode, np.zeros(3)

    def toggle_flat(self, mode: str) -> None:
        """To a camera without perspective or, if it is that one already, back again."""
        self.set_mode(self._before_flat if mode == self.mode else mode)

    def reframe(self) -> None:
        self.set_mode(self._view.aim.mode if self.mode == "fixed" else self.mode)

    def hold(self, held: bool) -> None:
        """Stops following the vehicle, which would otherwise run for ever after the hand that pulls it."""
        if self._held and not held:
            self._begin_glide()
        self._held = held

    def advance(self, seconds: float) -> None:
        self._glide_left = max(self._glide_left - seconds, 0.0)

    def eye(self, framing: Framing, world: World, aspect: float) -> Eye:
        self._vehicle = framing.focus
        framing = self._framing = self._framing if self._held and self._framing else framing
        inside = self.mode == "cockpit" and framing.cockpit is not None
        field = _COCKPIT_FIELD if inside else framing.chase_field if self.mode == "chase" else 0.0
        tangent = math.tan(math.radians(field or _FIELD) / 2)
        tangents = (tangent * max(aspect, 1), tangent / min(aspect, 1))
        if inside and framing.cockpit:
            position, (nose, left, up) = framing.cockpit[0], framing.cockpit[1].T
            self._last = (position, position + nose * framing.radius, framing.radius)
            return Eye(
                _above_ground(position, position, world, 1.0), np.array([-left, up, -nose]), tangents, 0.5
            )

        if self.mode in FLAT_CAMERAS:
            return self._flat_eye(framing, tangents)
        focus, radius = framing.focus, framing.radius
        if self.mode == "wide" and framing.together is not None:
            low, high = box_round(framing.together)
            focus, radius = np.add(low, high) / 2, radius + 1.15 * math.dist(low, high) / 2
        focus = focus + self.pan * radius
        azimuth = math.radians(self.azimuth) + (framing.heading if self.mode == "chase" else 0.0)
        # A wide lens makes the near end of a vehicle loom, so it stands further back.
        distance = self.zoom * radius / tangent * (_WIDE_LENS_ROOM if field else 1.0)
        elevation = math.radians(self.elevation)
        position = focus + _direction(azimuth, elevation - framing.dip * math.cos(elevation)) * distance
        if self.mode == "fixed":
            position = self._anchor = position if self._anchor is None else self._anchor
        if self.gliding and self._glide_from:
            left = self._glide_left / _GLIDE_SECONDS
            share = left * left * (3 - 2 * left)
            position = position + share * (framing.focus + self._glide_from[0] - position)
            focus = focus + share * (framing.focus + self._glide_from[1] - focus)

        clearance = 0.03 * math.dist(position, focus)
        if world.water:
            position = world.water.clear_of_waves(position, focus, clearance)
        else:
            position = _above_ground(position, focus, world, clearance)
        self._last = (position, focus, radius)
        x, y, z = position - focus
        bearing, rise = math.atan2(y, x), math.atan2(z, math.hypot(x, y))
        distance = max(math.hypot(x, y, z), 1e-3)
        return Eye(position, _axes(bearing, rise), tangents, 0.02 * distance)

    def _flat_eye(self, framing: Framing, tangents: tuple[float, float]) -> Eye:
        """It stands where an eye with perspective would, so that haze and the sizes of things agree."""
        azimuth, elevation = map(math.radians, _FLAT_AIMS[self.mode])
        axes = _axes(azimuth + framing.square_to, elevation)
        focus, radius = framing.focus, framing.radius
        if framing.together is not None:
            seen = framing.together @ axes.T
            focus = (seen.min(axis=0) + seen.max(axis=0)) / 2 @ axes
            radius += 0.72 * float((np.ptp(seen[:, :2], axis=0) * min(tangents) / tangents).max())
        focus, distance = focus + self.pan * radius, self.zoom * radius / min(tangents)
        self._last = (focus + distance * axes[2], focus, radius)
        return Eye(self._last[0], axes, tangents, 0.02 * distance, distance)

    def saved(self) -> dict[str, Any]:
        """The camera as a scenario file keeps it."""
        kept = {"camera": self.mode, "azimuth": self.azimuth, "elevation": self.elevation, "zoom": self.zoom}
        kept["pan"] = self.pan.tolist()
        if self.mode == "fixed" and self._anchor is not None:
            kept["eye"] = self._anchor.tolist()
        return kept

    def restore(self, saved: Mapping[str, Any], place: str = "[view]") -> None:
        """Takes up a saved camera. Raises InputError, and changes nothing, if it makes no sense."""
        mode = saved.get("camera", self.mode)
        if mode not in self.modes:
            raise InputError(f"[view] has the camera {mode!r}; choose from {', '.join(self.modes)}")
        aim = Aim(
            mode,
            number_within(f"{place} azimuth", saved.get("azimuth", self.azimuth), (-720, 720)),
            number_within(f"{place} elevation", saved.get("elevation", self.elevation), (-90, 90)),
            number_within(f"{place} zoom", saved.get("zoom", self.zoom), _ZOOM_LIMITS),
        )
        pan, anchor = _place(saved.get("pan", [0, 0, 0])), _place(saved["eye"]) if "eye" in saved else None
        self.mode, self.azimuth, self.elevation, self.zoom = aim
        self.pan, self._anchor = pan, anchor

    def _begin_glide(self) -> None:
        if self._last:
            self._glide_from = (self._last[0] - self._vehicle, self._last[1] - self._vehicle)
            self._glide_left = _GLIDE_SECONDS

    def _leave(self, *modes: str) -> None:
        """Becomes an orbit from where the eye is now."""
        if self.mode in modes and self._last:
            x, y, z = self._last[0] - self._last[1]
            self.azimuth, self.elevation = (
                math.degrees(math.atan2(y, x)),
                math.degrees(math.atan2(z, math.hypot(x, y))),
            )
            if (
                self.mode == "top" and self._framing
            ):  # from straight above, only the heading says which way is up
                self.azimuth = math.degrees(self._framing.square_to) + _FLAT_AIMS["top"][0]
            reach = math.hypot(x, y, z) * math.tan(math.radians(_FIELD) / 2) / self._last[2]
            self.zoom = min(max(reach, 1.0), _ZOOM_LIMITS[1])
            self.mode = "orbit"


def saved_camera(view: View, saved: Mapping[str, Any], warn: Callable[[str], object]) -> Camera:
    """The view's own camera stands in for a saved one that makes no sense."""
    camera = Camera(view)
    try:
        camera.restore(saved)
    except InputError as error:
        warn(f"the saved camera is left out: {error}")
    return camera


def aimed_camera(
    view: View, saved: Mapping[str, Any], warn: Callable[[str], object], mode: str | None, **aim: object
) -> Camera:
    """A saved camera, under whatever of its mode, azimuth, elevation and zoom is not None."""
    camera = saved_camera(view, saved, warn)
    given = {name: value for name, value in aim.items() if value is not None}
    if mode is not None and mode not in camera.modes:
        raise unknown_name("camera", str(mode), camera.modes)
    if mode not in (None, camera.mode):
        camera.set_mode(str(mode))
    if given:
        if camera.mode == "cockpit":
            raise InputError(f"the cockpit has no {' or '.join(given)}; choose another camera")
        if camera.mode in FLAT_CAMERAS and (turns := sorted(given.keys() - {"zoom"})):
            raise InputError(f"the {camera.mode} camera has no {' or '.join(turns)}; choose another camera")
        camera.restore({**given, "pan": camera.pan}, place="the camera's")
    return camera


def _direction(azimuth: float, elevation: float) -> Array:
    level = math.cos(elevation)
    return np.array([level * math.cos(azimuth), level * math.sin(azimuth), math.sin(elevation)])


def _axes(bearing: float, rise: float) -> Array:
    right, up = _direction(bearing + math.pi / 2, 0), _direction(bearing, rise + math.pi / 2)
    return np.array([right, up, _direction(bearing, rise)])


def _above_ground(position: Array, focus: Array, world: World, clearance: float) -> Array:
    """Raised until it is clear of the ground, and sees the focus over any hill between them."""
    shares = _LINE_OF_SIGHT if world.relief else _LINE_OF_SIGHT[-1:]
    places = focus + shares[:, None] * (position - focus)
    lacking = world.heights_under(places) + clearance * shares - places @ world.ground_axes[:, 2]
    rise = max(float((lacking / shares).max()), 0.0) / math.cos(world.slope)
    return np.array([position[0], position[1], position[2] + rise])


def _place(saved: Any) -> Array:
    with contextlib.suppress(TypeError):
        if len(saved) == 3:
            return np.array([number_within("[view]", part, (-1e12, 1e12)) for part in saved])
    raise InputError("[view] pan and eye must each be three numbers")
