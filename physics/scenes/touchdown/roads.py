"""From the parameters to the road: as it is, for pictures, and as a tyre feels it."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from kinelab.physics.kit import Array, Values, ground, road_grids, road_params
from kinelab.physics.scenes.touchdown.params import PARAMS, RoadShape

_LANE = 0.25  # m between a profile's rows, so that its two tracks blend over 0.75 m
_TERRACE = 0.02  # the slope of one level a pixel, past which an 8-bit map is a rough road
_STEPS_A_WAVE = 16
_STEPS_A_RADIUS = 64  # a damper's force jumps as a tyre meets an edge


@dataclass(frozen=True)
class Surface:
    """A road, in the ground's frame. It holds only what applies to its shape, so equal roads are equal."""

    shape: RoadShape = RoadShape.RIDGES
    bump_height: float = 0.0
    bump_spacing: float = 1.0
    bump_skew: float = 0.0  # degrees
    road_class: str = "a"
    road_seed: int = 0
    road_start: float = 0.0
    tyre_radius: float = 0.0
    profile_file: road_params.Profile | None = None
    terrain_file: road_params.HeightMap | None = None
    terrain_size: float = 1.0
    terrain_height: float = 0.0

    @cached_property
    def drawn(self) -> ground.Road:
        return self._road(0.0)

    @cached_property
    def felt(self) -> ground.Road:
        """The path of a tyre's bottom. It is the road itself, but for the edges of a kerb or a profile."""
        return self._road(self.tyre_radius) if self.tyre_radius else self.drawn

    def sample(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Heights and normals."""
        return ground.sample_road(self.drawn, x, y)

    def heights(self, x: ArrayLike, y: ArrayLike) -> Array:
        return np.zeros(np.broadcast(x, y).shape) if self.flat else self.sample(x, y)[0]

    @property
    def highest(self) -> float:
        return self.drawn.bump_height

    @cached_property
    def lowest(self) -> float:
        return float(self.drawn.grid.min()) * self.drawn.scale + self.drawn.base

    @property
    def flat(self) -> bool:
        return self.highest == self.lowest

    @cached_property
    def finest(self) -> tuple[float, float]:
        """The shortest wave along x and along y, in m: 0 at a sharp edge, and infinite with no change."""
        skew, spacing = abs(self.drawn.skew), self.bump_spacing
        if self.flat:
            return math.inf, math.inf
        if self.shape == RoadShape.RIDGES:
            return spacing * 2 / 3, spacing * 2
        if self.shape == RoadShape.SINE:
            return spacing, spacing / skew if skew else math.inf
        if self.shape == RoadShape.STEP:
            return 0.0, 0.0 if skew else math.inf
        if self.shape == RoadShape.ROUGH:
            return 1 / road_grids.ROUGH_BAND[1], road_grids.ROUGH_SIZE[1] / road_grids.MOST_ACROSS
        if self.profile_file:
            closest = max(float(np.diff(self.profile_file.distances).min()), 1 / self.drawn.per_metre[0])
            return 2 * closest, 6 * _LANE if len(self.profile_file.tracks) > 1 else math.inf
        return 2 / self.drawn.per_metre[0], 2 / self.drawn.per_metre[1]

    @property
    def stride(self) -> float:
        """The furthest that a substep may carry a wheel, in m. Ridges keep the steps that they always had."""
        if self.flat or self.shape == RoadShape.RIDGES:
            return math.inf
        if self.shape == RoadShape.STEP:
            return self.tyre_radius / _STEPS_A_RADIUS
        if self.shape == RoadShape.PROFILE:
            return 1 / self.felt.per_metre[0]
        # A grid's shortest waves are also its lowest, so they need fewer.
        return min(self.finest) / (_STEPS_A_WAVE if self.shape == RoadShape.SINE else _STEPS_A_WAVE / 2)

    def _road(self, radius: float) -> ground.Road:
        road = ground.Road(self.bump_height, self.bump_spacing, int(self.shape))
        if self.shape in (RoadShape.SINE, RoadShape.STEP):
            skew = math.tan(math.radians(self.bump_skew))
            return road._replace(skew=skew, radius=radius, origin=(self.road_start, 0.0))
        if self.shape == RoadShape.ROUGH:
            grid, (length, width) = road_grids.rough_grid(self.road_seed), road_grids.ROUGH_SIZE
            scale = math.sqrt(road_grids.ROUGHNESS[self.road_class])
            road = road._replace(
                grid=grid, per_metre=(grid.shape[1] / length, len(grid) / width), scale=scale
            )
        elif self.profile_file:
            grid, first, cell = _profile_grid(self.profile_file, radius)
            origin = (self.road_start + first, -_LANE / 2)
            road = road._replace(grid=grid, origin=origin, per_metre=(1 / cell, 1 / _LANE))
        elif self.terrain_file:
            grid = self.terrain_file.levels
            per_metre = (grid.shape[1] - 1) / self.terrain_size
            origin = (-self.terrain_size / 2, -(len(grid) - 1) / per_metre / 2)
            road = road._replace(
                grid=grid, origin=origin, per_metre=(per_metre, per_metre), scale=self.terrain_height
            )
            road = road._replace(base=-float(ground.ground_at(road, 0.0, 0.0)[0]))
        else:
            return road
        return road._replace(bump_height=float(road.grid.max()) * road.scale + road.base)


_SHAPING = [name for name in Surface.__dataclass_fields__ if name != "shape"]


def surface_of(values: Values) -> Surface:
    given = tuple(
        (name, values[name]) for name in _SHAPING if PARAMS[name].applies(values) and values[name] != ""
    )
    return _surface(values["road"], given)


@lru_cache(maxsize=8)
def _surface(road: str, given: tuple[tuple[str, object], ...]) -> Surface:
    return Surface(ground.RoadShape[road.upper()], **dict(given))  # type: ignore[arg-type]


@lru_cache(maxsize=4)
def _profile_grid(profile: road_params.Profile, radius: float) -> tuple[Array, float, float]:
    return road_grids.profile_grid(profile.distances, profile.tracks, radius)


def cautions(values: Values) -> list[str]:
    road, said = values["road"], []
    for shape in ("profile", "terrain"):
        file = values[f"{shape}_file"]
        if road == shape:
            notes = [f"{file.path.name}: {note}" for note in file.notes] if file else []
            said += notes if file else [f"The ground is level until {shape}_file names a file."]
    if road == "step" and values["bump_height"] > values["tyre_radius"] / 2:
        said.append("A kerb over half of tyre_radius is felt as a ramp of 60°; a real wheel may stop at it.")
    if road == "terrain" and values["terrain_file"]:
        terrace = values["terrain_file"].grain * values["terrain_height"]
        if terrace * surface_of(values).drawn.per_metre[0] > _TERRACE:
            said.append(f"The map's levels are {terrace:.2g} m apart, so its slopes are felt as terraces.")
    if values["cruise_speed"] and values["throttle"] and values["start"] == "at_rest":
        said.append("The cruise control gives way to the throttle, so the speed is not held.")
    return said
