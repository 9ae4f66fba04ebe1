"""A hull's coefficients, each worked out when it is first wanted and then kept."""

import contextlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.buoyancy import HullTree
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.rigid_body import Mass
from kinelab.physics.core.vectors import Vec, as_mat, as_vec
from kinelab.physics.water import added_mass
from kinelab.physics.water.face_drag import FACES, faces_of
from kinelab.physics.water.floating import HEADINGS, Floating
from kinelab.physics.water.forces import Water, Work, new_work
from kinelab.physics.water.local_sea import FELT_WAVE, Seas
from kinelab.physics.water.memory import NO_MEMORY
from kinelab.physics.water.shape import Shape
from kinelab.physics.water.waves import MOST_LAYERS, WAVE, Layer, Sea, waves_of

_FLOATS = (1e-5, 0.999)  # the wet shares between which a hull has a waterplane worth solving for
_NEVER = Layer(Sea(), start=1e300)


class Fluids(NamedTuple):
    density: float
    gravity: float
    drag_scale: float
    air_density: float


class WetHull:
    """Any thread may use it: whatever it keeps is a pure function of the hull and the arguments."""

    def __init__(self, triangles: Array, tree: HullTree) -> None:
        self.shape, self._tree = Shape(triangles), tree
        self._faces = faces_of(self.shape.all_panels(FACES))
        self._added_mass = added_mass.AddedMass(self.shape)
        self.floating = lru_cache(maxsize=16)(self._floating)
        self.water = lru_cache(maxsize=4)(self._water)
        self._felt_waves = lru_cache(maxsize=8)(self._feel_waves)
        self._leftovers = lru_cache(maxsize=8)(self._find_leftovers)

    @contextlib.contextmanager
    def working(self) -> Iterator[Work]:
        """Scratch space, through which a kernel can ask for an added mass that is not yet known."""
        work = new_work()

        def fill() -> None:
            self._added_mass.fill(int(work.request[1]), int(work.request[2]))

        work.request[0] = id(fill)
        yield work

    def sudden_added_mass(self, up: Vec, level: float, share: float) -> Array:
        """The 6×6 matrix that the forces use in a pose, for water of unit density."""
        with self.working() as work:
            added_mass.look_up_now(self._added_mass.table, up, level, share, work.request, work.matrices)
        return np.reshape(work.matrices[added_mass.VALUE], (6, 6))

    def _floating(self, share: float, cg: Vec) -> Floating:
        return Floating(self.shape, share, np.array(cg))

    def _water(self, fluids: Fluids, mass: Mass, layers: tuple[Layer, ...]) -> Water:
        shape, lifted = self.shape, fluids.density * self.shape.volume
        floats = fluids.gravity > 0 and _FLOATS[0] * lifted < mass.total < _FLOATS[1] * lifted
        rest = self.floating(mass.total / lifted, mass.cg) if floats else None
        layers = (*layers, *[_NEVER] * MOST_LAYERS)[:MOST_LAYERS]
        first, second, third = (
            self._felt_waves(layer.sea, rest, fluids.density * fluids.gravity) for layer in layers
        )
        starts, durations = [layer.start for layer in layers], [layer.duration for layer in layers]
        lever = np.cross(mass.cg, np.eye(3))  # turns a spin into the CG's velocity
        moving = np.hstack([np.eye(3), lever])
        body_mass = mass.total * moving.T @ moving
        body_mass[3:, 3:] += mass.inertia
        return Water(
            *fluids,
            tree=self._tree,
            capacity=shape.volume,
            reach=shape.reach,
            spread=as_mat(shape.spread),
            faces=self._faces,
            sharpness=shape.sharpness,
            table=self._added_mass.table,
            body_mass=body_mass,
            memory=rest.memory(fluids.density, fluids.gravity) if rest else NO_MEMORY,
            rest_area=rest.pose.area if rest else 1.0,
            rest_axes=as_mat(rest.axes if rest else np.eye(3)),
            seas=Seas((first, second, third), as_vec(starts), as_vec(durations)),
        )

    def _feel_waves(self, sea: Sea, rest: Floating | None, pressure: float) -> Array:
        waves = waves_of(sea)
        felt = np.zeros(len(waves), FELT_WAVE)
        for name in WAVE.names or ():
            felt[name] = waves[name]
        felt["number"], felt["direction"] = (
            np.hypot(waves["kx"], waves["ky"]),
            np.arctan2(waves["ky"], waves["kx"]),
        )
        if rest and len(waves):
            forces = pressure * self._leftovers(rest, tuple(waves["frequency"] ** 2 / sea.gravity))
            felt["leftover"][:, :, 0], felt["leftover"][:, :, 1] = forces.real, forces.imag
        return felt

    def _find_leftovers(self, rest: Floating, numbers: tuple[float, ...]) -> Array:
        """With the first heading again at the end. They outlast a change of height or of direction."""
        sudden = self.sudden_added_mass(as_vec(rest.pose.up), rest.pose.level, rest.share)
        return rest.leftover_forces(np.array(numbers), sudden)[:, np.arange(HEADINGS + 1) % HEADINGS]
