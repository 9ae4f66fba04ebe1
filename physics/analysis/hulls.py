"""Sets a user's hull afloat: from a mesh and a few figures to a scenario, or straight to its stability."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from kinelab.physics.analysis.flotation import STATIC, Stability, righting_arms, stability
from kinelab.physics.analysis.hull_files import mesh_settings, refuse_wrong_units, require_mesh
from kinelab.physics.analysis.loading import cg_offset_for, cg_place, condition_named, loaded_as
from kinelab.physics.errors import InputError
from kinelab.physics.formats.meshes import MESH_SUFFIXES
from kinelab.physics.formats.sources import Source, open_built_in
from kinelab.physics.rounding import significant
from kinelab.physics.scenario import Scenario
from kinelab.physics.scenes.splashdown.hull import from_file_axes, hull_of
from kinelab.physics.scenes.splashdown.loading import Condition, checked_weights
from kinelab.physics.spec.params import Values, Vector, number_within, plain_name

SOLIDS = ("box", "cylinder", "sphere", "boat")
_USUAL_SIZES = {"box": (4, 2, 1), "cylinder": (4, 1.5, 1.5), "sphere": (2, 2, 2), "boat": (10, 3.2, 1.8)}
_USUAL_DENSITY_RATIO = 0.5
_LEAST_MASS = 1e-3  # kg
_DAMPING_RATIO = 0.12  # of heave and roll: lively, yet soon settled
_RELEASE_TILT = 25.0
_CG = Vector("cg", (0, 0, 0), "", limits=(-1e12, 1e12), slider=(0, 1))


def afloat(shape: Values, **given: Any) -> Scenario:
    """A scenario for the hull that `shape` describes, with a mass, drags, bags and a release that suit it."""
    usual = {"hull_size": _USUAL_SIZES[shape["hull"]]} if shape["hull"] in SOLIDS else {}
    scenario = Scenario("splashdown").with_params({**usual, **shape}).with_params(given)
    values = scenario.values
    hull, water = hull_of(values), values["water_density"] or 1025.0
    if values["hull"] == "capsule":
        return scenario
    mass = scenario.params.get("mass") or max(
        significant(_USUAL_DENSITY_RATIO * water * hull.volume, 6), _LEAST_MASS
    )
    refuse_wrong_units(values, mass)
    heave = math.sqrt(water * values["gravity"] * hull.volume / hull.size[2] / mass)  # rad/s, roughly
    radius = 0.2 * hull.volume ** (1 / 3)
    suited = {
        "linear_drag": min(2 * _DAMPING_RATIO * mass * heave, 1e12),
        "angular_drag": min(2 * _DAMPING_RATIO * mass * heave * np.linalg.eigvalsh(hull.inertia)[0], 1e15),
        "bag_radius": radius,
        "bag_spread": min(1.2 * radius, 1e4),
        "bag_height": min(hull.bounds[1, 2] + radius, 1e4),
        "tilt": _RELEASE_TILT,
    }
    rounded = {name: significant(value, 3) for name, value in suited.items()}
    scenario = scenario.with_params({**rounded, "mass": mass, **scenario.params})
    (resting,) = righting_arms(scenario.values, [scenario.values["tilt"]])
    height = significant(resting.height + 0.2 * hull.size[2], 3)
    title = values["hull_file"].path.name if values["hull_file"] else f"A {values['hull']}"
    description = f"{title}, released at {_RELEASE_TILT:g}°."
    return Scenario(
        "splashdown", {"height": height, **scenario.params}, (), title, description, notes=hull.notes
    )


def hydro(
    hull: Source | None = None,
    *,
    mass: float | None = None,
    density: float | None = None,
    cg: Sequence[float] | None = None,
    scale: float | None = None,
    up: str | None = None,
    forward: str | None = None,
    repair: str | None = None,
    mirror: bool | None = None,
    lcg: float | None = None,
    tcg: float | None = None,
    vcg: float | None = None,
    weights: Sequence[Any] | None = None,
    condition: str | None = None,
    angles: Sequence[float] = range(0, 181, 5),
    side: str | None = None,
    **params: Any,
) -> Stability:
    """The stability of a mesh, of a box, cylinder or sphere, of a scenario's hull, or of the crew module.

    `cg` is in the mesh's own coordinates, before `scale`. `lcg`, `tcg` and `vcg` are from the stern, the
    centreline and the keel, as are the places in `weights`, a list of (name, mass, position), and in
    `openings`, a list of (name, position). Other keywords set the scene's parameters.
    """
    params |= {"scale": scale, "up": up, "forward": forward, "repair": repair, "mirror": mirror}
    params |= {"mass": mass, "density": density, "weights": weights, "condition": condition}
    params |= {"cg": cg, "lcg": lcg, "tcg": tcg, "vcg": vcg}
    return noted_stability(loaded_hull(hull, params), angles, side)


def noted_stability(scenario: Scenario, angles: Sequence[float], side: str | None) -> Stability:
    result = stability(scenario.values, angles, side)
    return replace(result, notes=(*scenario.notes, *result.notes))


def loaded_hull(hull: Source | None, keywords: Values) -> Scenario:
    """The scenario that `hydro` studies, from its keywords but for `angles` and `side`."""
    params = dict(keywords)
    mass, density, cg, weights, condition = (
        params.pop(name, None) for name in ("mass", "density", "cg", "weights", "condition")
    )
    reading = mesh_settings(
        **{name: params.pop(name, None) for name in ("scale", "up", "forward", "repair", "mirror")}
    )
    parts = {name: params.pop(name, None) for name in ("lcg", "tcg", "vcg")}
    given = {**params, **reading, **({} if mass is None else {"mass": mass})}
    listed = {"weights": weights, "a condition": condition}
    _at_most_one({"a mass": mass, "a density": density, **listed})
    _at_most_one({"cg": cg, **listed})
    for name, part in parts.items():
        _at_most_one({"cg": cg, name: part})
    scenario, notes = _scenario(hull, given)
    require_mesh(scenario.values, reading)
    values = scenario.values
    shape = hull_of(values)
    if density is not None:
        scenario = scenario.with_params(
            {"mass": number_within("density", density, (1e-6, 1e6), "kg/m³") * shape.solid_volume}
        )
    elif weights is not None:
        scenario = scenario.with_params(loaded_as(values, Condition("", checked_weights(weights))))
    elif condition is not None:
        scenario = scenario.with_params(loaded_as(values, condition_named(values, condition)))
    elif "mass" not in given and not is_scenario(hull):
        taken = (
            "half as dense as the water" if values["mass"] > _LEAST_MASS else "the lightest that it can be"
        )
        notes = (f"No mass is given, so the hull is taken as {taken}: {values['mass']:g} kg.",)
    if cg is not None:
        place = from_file_axes(values) @ _CG.check(cg)
        scenario = scenario.with_params({"cg_offset": place - shape.origin})
    if any(part is not None for part in parts.values()):
        wanted = [
            present if part is None else number_within(name, part, (-1e6, 1e6), "m")
            for (name, part), present in zip(parts.items(), cg_place(scenario.values), strict=True)
        ]
        scenario = scenario.with_params({"cg_offset": cg_offset_for(values, wanted)})
    if edited := [name for name in STATIC if any(name in edit.changes for edit in scenario.edits)]:
        notes += (f"This is the scenario's start; its later edits of {', '.join(edited)} are left out.",)
    return replace(scenario, notes=notes)


def _at_most_one(ways: dict[str, object]) -> None:
    if len(given := [name for name, way in ways.items() if way is not None]) > 1:
        raise InputError(f"both {given[0]} and {given[1]} are given; keep one")


def is_scenario(hull: Source | None) -> bool:
    if not isinstance(hull, str | os.PathLike):
        return True
    return plain_name(hull) not in SOLIDS and Path(hull).suffix.lower() not in MESH_SUFFIXES


def _scenario(hull: Source | None, given: Values) -> tuple[Scenario, tuple[str, ...]]:
    if not is_scenario(hull):
        shape = (
            {"hull": plain_name(hull)} if plain_name(hull) in SOLIDS else {"hull": "mesh", "hull_file": hull}
        )
        return afloat(shape, **given), ()
    scenario = open_built_in(hull or "splashdown", "splashdown")
    if scenario.scene != "splashdown":
        raise InputError(f"{hull} is a {scenario.scene} scenario; name a mesh, or a splashdown scenario")
    return scenario.with_params(given), scenario.notes
