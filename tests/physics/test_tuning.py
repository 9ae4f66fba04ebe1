"""Tuning as authors do it: with fuel, and without moving the points."""

import numpy as np
import pytest
from gear_samples import WREN, moth, vessel
from physics_support import ran
from pytest import approx

from kinelab.physics import InputError, Simulation, gear_report, plan_tuning, tune
from kinelab.physics.analysis.gear import empty_and_full
from kinelab.physics.analysis.tuning import _shares


def positions(values):
    return np.array([point.position for point in values["points"]])


def test_fuel_weighs_as_mass_does():
    fuelled = ran("touchdown", 1, mass=760, fuel_mass=1000, fuel=0.25)
    assert fuelled.channels == ran("touchdown", 1).channels
    assert sum(gear_report({"fuel_mass": 500, "fuel": 1}).loads) == approx(1510 * 9.81)


def test_fuel_moves_the_cg_and_is_saved(tmp_path):
    fuelled = ran(vessel(WREN, fuel_mass=400, fuel=0.5, fuel_places=[{"position": (2, 0, 0)}]), 1)
    assert fuelled.channels == approx(ran(vessel(WREN, 2000, cg_offset=(0.2, 0, 0)), 1).channels)
    fuelled.save(tmp_path / "a.toml")
    assert Simulation(tmp_path / "a.toml").params == fuelled.params


@pytest.mark.parametrize("rows", [WREN, [((0, -1.2, 3.1), *WREN[0][1:]), *WREN[1:]], moth()])
def test_the_points_can_be_kept(rows):
    scenario = vessel(rows)
    tuned = scenario.with_params(tune(scenario.values, 0.08, 0.7, keep_points=True))
    report, final = gear_report(tuned.values), ran(tuned, 10, friction_scale=0).channels
    assert (positions(tuned.values) == positions(scenario.values)).all() and tuned.values["lowered"] == 0
    assert report.depths == approx([0.08] * len(rows)) and final["depth_1"] == approx(0.08)
    assert report.modes["heave"].damping_ratio == approx(0.7)


def test_kept_points_at_uneven_heights():
    rows = [*moth()[:3], ((3, -1.96, 0), *moth()[3][1:])]
    values = vessel(rows, 9000).values
    plan = plan_tuning(values, 0.1, keep_points=True)
    depths = gear_report({**values, **plan.changes}).depths
    assert (
        max(depths) == approx(0.1, rel=1e-3) and min(depths) == approx(0.08, rel=1e-2) and not plan.warnings
    )
    with pytest.raises(InputError, match="would hardly touch"):
        tune(values, 0.02, keep_points=True)


def test_the_cars_points_can_be_kept():
    assert "lowering" not in tune({}, 0.05, keep_points=True)


def test_a_mesh_with_its_gear_stowed_does_not_draw_the_wheels_up(tmp_path):
    (tmp_path / "belly.obj").write_text("v 3 0 -0.5\nv -1 1 0\nv -1 -1 0\nf 1 2 3\n")
    values = vessel([*WREN, ((0, -0.3, -2.5), 1e5, 1e4, 3, 3)], mesh_file=tmp_path / "belly.obj").values
    held, moved = (plan_tuning(values, 0.1, move_far=far) for far in (False, True))
    assert positions(held.changes)[:3, 2] == approx([-1.5] * 3) and held.held_back
    assert positions(moved.changes)[:3, 2] == approx([-0.6] * 3) and not moved.held_back
    assert all(
        "up by 0.90 m, as when a mesh has its gear stowed" in plan.warnings[0] for plan in (held, moved)
    )
    with pytest.warns(UserWarning, match="move_far=True"):
        assert tune({**values, **held.changes}, 0.1) == held.changes


def test_empty_and_full_are_tuned_together():
    values = vessel(WREN, fuel_mass=5200).values
    assert [report.mass for report in empty_and_full(values).values()] == [1800, 7000]
    empty, full = empty_and_full({**values, **tune(values, 0.1, 0.6, empty_and_full=True)}).values()
    assert full.depths == approx([0.1] * 3) and empty.depths == approx([0.1 * 1800 / 7000] * 3)
    assert (empty.height + full.height) / 2 == approx(1.4)
    assert empty.modes["heave"].damping_ratio * full.modes["heave"].damping_ratio == approx(0.6**2)


def test_a_long_travel_costs_grip_in_orbiter():
    scenario = vessel([(place, 1, 1, 0.2, 0.2) for place, *_ in WREN])
    assert plan_tuning(scenario.values, 0.1).warnings == ()
    plan = plan_tuning(scenario.values, 0.25)
    tuned = scenario.with_params(plan.changes)
    report = gear_report(tuned.values)
    assert "has 40% of the grip" in plan.warnings[0] and report.grip == approx(0.4)
    sliding = ran(tuned, 1, height=report.height, velocity=(30, 0, 0), contact_law="orbiter")
    assert 30 - sliding.channels["vx"] == approx(0.4 * 0.2 * 9.81, rel=1e-3)


def test_a_travel_that_grounds_the_hull_is_reported():
    values = vessel([*WREN, ((0, -1.1, -2.5), 1e5, 1e4, 3, 3)]).values
    assert "point 4 touches too" in plan_tuning(values, 0.4, keep_points=True).warnings[0]


def test_the_shares_balance_a_cg_that_is_all_but_over_one_support():
    footprint = np.array([(-0.683, 1.268), (0.217, -0.332), (2.117, -0.132), (0.017, -0.032)])
    shares = _shares(footprint)
    assert shares.min() >= 0 and shares.sum() == approx(1) and shares @ footprint == approx((0, 0), abs=1e-12)
