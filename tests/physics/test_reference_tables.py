"""Every table in tests/reference, at its tolerance. Run with `pytest -s` to see the worst errors."""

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


def worst(label, errors):
    error = np.abs(errors).max()
    print(f"\n{label}: {error:.2g}", end="")
    return error


def capsule():
    return Simulation("splashdown").cursor.model[1]


def test_buoyancy():
    table = reference("capsule_buoyancy")
    volumes, centres = displaced(capsule(), table["cg_z"], table["tilt_deg"])
    gaps = np.linalg.norm(centres - np.column_stack([table[f"cb_{axis}"] for axis in "xyz"]), axis=1)
    assert worst("capsule_buoyancy volume, m³", volumes - table["volume"]) < 0.005
    assert worst("capsule_buoyancy CB, m", gaps[table["volume"] > 0.1]) < 1e-3


def test_righting_arm():
    table = reference("capsule_righting_arm")
    heights, arms = afloat(capsule(), 9300 / 1025, table["tilt_deg"])
    assert worst("capsule_righting_arm height, m", heights - table["cg_z"]) < 1e-3
    assert worst("capsule_righting_arm arm, m", arms - table["righting_arm"]) < 1e-3


def test_capsule_drop():
    table = reference("capsule_drop")
    table, sim = table[table["time"] <= 5], ran("splashdown", 5)
    assert (
        worst("capsule_drop position, m", [sampled(sim, a, table["time"]) - table[a] for a in "xyz"]) < 0.02
    )
    assert worst("capsule_drop tilt, °", sampled(sim, "tilt", table["time"]) - table["tilt_deg"]) < 2


@pytest.mark.parametrize(("seconds", "gap"), [(5, 0.035), (10, 0.15)])
def test_tricks_own_drop_is_as_far_from_ours_as_from_the_exact_one(seconds, gap):
    table = reference("capsule_drop_trick")
    table = table[table["time"] <= seconds]
    errors = sampled(ran("splashdown", seconds), "z", table["time"]) - table["z"]
    assert worst(f"capsule_drop_trick z in {seconds} s, m", errors) == pytest.approx(gap, abs=0.02)


@pytest.mark.parametrize("name", CAR_STARTS)
def test_car(name):
    table = reference(name)
    sim = ran("touchdown", table["time"][-1], friction_scale=0, **CAR_STARTS[name])
    assert worst(f"{name} z, m", sampled(sim, "z", table["time"]) - table["z"]) < 0.002
    assert worst(f"{name} pitch, °", sampled(sim, "pitch", table["time"]) - table["pitch_deg"]) < 0.05
    assert not columns(sim, *(f"depth_{number}" for number in range(5, 13))).any()
