"""Every table in tests/reference, held to the error that docs/validation.md publishes for it.

Run with `pytest -s` to see the worst errors.
"""

import re
from pathlib import Path

import numpy as np
import pytest
from physics_support import afloat, columns, displaced, ran, reference, sampled

from kinelab.physics import Simulation

HOP = {"height": 0.322, "velocity": (0, 0, 3)}
CAR_STARTS = {
    "car_drop": {"height": 0.8, "pitch": 5},
    "car_hop": HOP,
    "car_hop_orbiter": HOP | {"contact_law": "orbiter"},
}


ROOT = Path(__file__).parents[2]
CAR_ROWS = {"car_drop": "the car dropped", "car_hop": "the car's hop", "car_hop_orbiter": "that hop under"}


def published(row):
    """The figures in a row of the manual's table of errors, in metres, m³ and degrees."""
    page = (ROOT / "docs" / "validation.md").read_text(encoding="utf-8")
    (cell,) = re.findall(rf"(?m)^\| {row}[^|]*\|([^|]*)\|", page)
    return [float(figure) / (1000 if mm else 1) for figure, mm in re.findall(r"([\d.]+)( mm)?", cell)]


def worst(label, errors):
    error = np.abs(errors).max()
    print(f"\n{label}: {error:.3g}", end="")
    return error


def capsule():
    return Simulation("splashdown").cursor.model.hull


def test_buoyancy():
    table = reference("capsule_buoyancy")
    volumes, centres = displaced(capsule(), table["cg_z"], table["tilt_deg"])
    gaps = np.linalg.norm(centres - np.column_stack([table[f"cb_{axis}"] for axis in "xyz"]), axis=1)
    volume, place = published("the module's volume")
    assert worst("capsule_buoyancy volume, m³", volumes - table["volume"]) <= volume
    assert worst("capsule_buoyancy CB, m", gaps[table["volume"] > 0.1]) <= place


def test_righting_arm():
    table = reference("capsule_righting_arm")
    heights, arms = afloat(capsule(), 9300 / 1025, table["tilt_deg"])
    height, arm = published("its floating height")
    assert worst("capsule_righting_arm height, m", heights - table["cg_z"]) <= height
    assert worst("capsule_righting_arm arm, m", arms - table["righting_arm"]) <= arm


def test_capsule_drop():
    table = reference("capsule_drop")
    table, sim = table[table["time"] <= 5], ran("splashdown", 5)
    place, tilt = published("its drop")
    gaps = [sampled(sim, axis, table["time"]) - table[axis] for axis in "xyz"]
    assert worst("capsule_drop position, m", gaps) <= place
    assert worst("capsule_drop tilt, °", sampled(sim, "tilt", table["time"]) - table["tilt_deg"]) <= tilt


@pytest.mark.parametrize(("seconds", "gap"), [(5, 0.035), (10, 0.16)])
def test_tricks_own_drop_is_as_far_from_ours_as_from_the_exact_one(seconds, gap):
    table = reference("capsule_drop_trick")
    table = table[table["time"] <= seconds]
    errors = sampled(ran("splashdown", seconds), "z", table["time"]) - table["z"]
    assert worst(f"capsule_drop_trick z in {seconds} s, m", errors) == pytest.approx(gap, rel=0.04)


@pytest.mark.parametrize("name", CAR_STARTS)
def test_car(name):
    table = reference(name)
    sim = ran("touchdown", table["time"][-1], friction_scale=0, **CAR_STARTS[name])
    height, pitch = published(CAR_ROWS[name])
    assert worst(f"{name} z, m", sampled(sim, "z", table["time"]) - table["z"]) <= height
    assert worst(f"{name} pitch, °", sampled(sim, "pitch", table["time"]) - table["pitch_deg"]) <= pitch
    assert not columns(sim, *(f"depth_{number}" for number in range(5, 13))).any()


def test_the_readmes_figure_covers_every_drop():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (claim,) = re.findall(r"against independent solutions \| within ([\d.]+) mm", readme)
    assert max(published(row)[0] for row in ("its drop", *CAR_ROWS.values())) <= float(claim) / 1000
