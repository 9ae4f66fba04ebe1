"""A ship's stability beside NavalToolbox, the sliders' delay, and a very fine hull beside real time."""

import itertools
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import trimesh
from harness import Result, median_times, require

from kinelab.app.ui.workbenches.stability import analyse
from kinelab.physics import Scenario, Simulation, hydro
from kinelab.physics.analysis.buoyancy_surface import kept_surface
from kinelab.physics.analysis.flotation import righting_arms
from kinelab.physics.analysis.hulls import afloat
from kinelab.physics.scenes.splashdown.hull import hull_of
from kinelab.physics.spec.params import Values

MASS, CG = 2.2e6, (39.0, 0.0, 4.2)
BAGS = {"cg_offset": (0, 0, 0.4), "bag_inflation": 0.5}  # seven rests
HEELS = [float(heel) for heel in range(0, 181, 5)]


def ship(stations: int, ribs: int) -> trimesh.Trimesh:
    """80 m by 12 m by 8 m, with a fine bow, a transom, round bilges and a flat deck."""
    along, around = np.linspace(0, 1, stations)[:, None], np.linspace(-np.pi / 2, np.pi / 2, ribs)
    half_beam = 6 * (
        1 - 0.97 * np.maximum(2 * along - 1, 0) ** 2.4 - 0.35 * np.maximum(1 - 3 * along, 0) ** 2
    )
    keel = 3 * np.maximum(1 - 4 * along, 0) ** 2 + 2 * np.maximum(8 * along - 7, 0) ** 2
    y = half_beam * np.sign(around) * np.abs(np.sin(around)) ** 0.6
    z = 8 - (8 - keel) * np.abs(np.cos(around)).round(12) ** 0.6
    grid = np.stack([80 * along + 0 * y, y, z], axis=-1)
    ends = [np.broadcast_to(ring.mean(axis=0), (1, ribs, 3)) for ring in (grid[0], grid[-1])]
    index = np.arange((stations + 2) * ribs).reshape(-1, ribs)
    beside = np.roll(index, -1, axis=1)
    faces = np.stack([index[:-1], beside[:-1], beside[1:], index[:-1], beside[1:], index[1:]], axis=-1)
    mesh = trimesh.Trimesh(np.concatenate([ends[0], grid, ends[1]]).reshape(-1, 3), faces.reshape(-1, 3))
    mesh.update_faces(mesh.nondegenerate_faces())
    return mesh


def beside_navaltoolbox(path: Path) -> Iterator[Result]:
    import navaltoolbox

    mesh = ship(50, 35)
    mesh.export(path)
    scenario = afloat({"hull": "mesh", "hull_file": path}, mass=MASS)
    values = scenario.with_params({"cg_offset": CG - hull_of(scenario.values).origin}).values
    calculator = navaltoolbox.StabilityCalculator(navaltoolbox.Vessel(navaltoolbox.Hull(str(path))), 1025.0)
    theirs = np.array(calculator.gz_curve(MASS, CG, HEELS).values())
    gap = np.abs(theirs - [row.gz for row in righting_arms(values, HEELS)])[:13].max()
    require(gap < 0.01, f"the two agree within 1 cm up to 60° (they differ by {gap:.4f} m)")

    def whole_call() -> None:
        kept_surface.cache_clear()
        require(len(hydro(path, mass=MASS, cg=CG, angles=HEELS).rests) == 2, "it rests upright and inverted")

    jobs = (
        lambda: righting_arms(values, HEELS),
        whole_call,
        lambda: calculator.gz_curve(MASS, CG, HEELS),
    )
    curve, whole, naval = median_times(*jobs, rounds=3)
    work = f"37 righting arms, {len(mesh.faces):,} triangles, within {1000 * gap:.1f} mm"
    yield Result(work, curve, "NavalToolbox", naval, faster=100)
    yield Result(
        "the whole hydro call: all rests, margins and criteria", whole, "that curve", naval, faster=30
    )
    yield from following_sliders("the ship", values)
    yield from following_sliders("the module with bags", Scenario("splashdown", BAGS).values)


def following_sliders(name: str, values: Values) -> Iterator[Result]:
    """All that the Stability page works out, for a value that it has not seen before."""
    nudges = itertools.count(1)

    def move_cg() -> None:
        require(
            analyse({**values, "cg_offset": np.add(values["cg_offset"], (0, 0, 1e-3 * next(nudges)))}),
            "it floats",
        )

    def move_mass() -> None:
        require(analyse({**values, "mass": values["mass"] * (1 + 1e-4 * next(nudges))}), "it floats")

    for slider, taken in zip(("CG", "mass"), median_times(move_cg, move_mass), strict=True):
        yield Result(f"the Stability page follows the {slider} of {name}", taken, "100 ms", 0.1, faster=1)


def very_fine(path: Path) -> Iterator[Result]:
    mesh = ship(1000, 250)
    mesh.export(path)
    began = time.perf_counter()
    scenario = afloat({"hull": "mesh", "hull_file": path}, mass=MASS)
    loading = time.perf_counter() - began
    (floating,) = median_times(lambda: Simulation(scenario).advance(10), rounds=2)
    yield Result(f"10 s afloat, {len(mesh.faces):,} triangles", floating, "real time", 10, faster=1)
    yield Result("reading and mending that hull", loading, "those 10 s", 10)


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        yield from beside_navaltoolbox(Path(folder) / "ship.stl")
        yield from very_fine(Path(folder) / "fine.stl")
