"""Where Orbiter's source decides: which way is up, what bears weight, and when a vessel has landed."""

import numpy as np
import pytest
from gear_samples import FEELERS, WREN, moth, vessel
from physics_support import event_names, ran
from pytest import approx

from kinelab.physics import export_table, gear_report, open_vehicle, tune
from kinelab.physics.kit import ZERO, contact, orbiter_contact, rigid_body

ORBITER = {"contact_law": "orbiter"}
SPRING = (1e6, 1e5, 0.5, 0.1)


def test_points_above_the_origin_keep_their_order():
    rows = [((0, 0.2, 1.2), *SPRING), ((-0.8, 0.2, -0.7), *SPRING), ((0.8, 0.2, -0.7), *SPRING)]
    values = vessel(rows, 90).values
    report = gear_report(values)
    assert values["up_axis"] == "z" and report.height == approx(-0.2, abs=1e-3)
    assert not any("swapped" in warning for warning in report.warnings)
    assert export_table(values, "cpp")[1] == []
    inverted = gear_report(vessel([rows[0], rows[2], rows[1]], 90).values)
    assert any("on its back" in warning for warning in inverted.warnings)


@pytest.mark.parametrize("swapped", [False, True])
def test_an_origin_at_the_wheels_is_no_fault(swapped):
    places = [(0, 0.004, 5), *[(-2, 0.004, -2), (2, 0.004, -2)][:: -1 if swapped else 1], (0, 3, -4)]
    report = gear_report(vessel([(place, 2e5, 2e4, 1, 0.1) for place in places], 4000).values)
    assert report.supports == (1, 2, 3)
    assert [warning[:24] for warning in report.warnings if "oints" in warning] == [
        "In points 2 and 3, left "
    ] * swapped


@pytest.mark.parametrize("law", ["physical", "orbiter"])
def test_feelers_are_no_supports(law):
    scenario = vessel(moth() + FEELERS, 3000, 1.62, contact_law=law)
    assert gear_report(scenario.values).supports == (1, 2, 3, 4)
    assert export_table(scenario.values, "cpp")[1] == []
    tuned = scenario.with_params(tune(scenario.values, 0.2))
    report, sim = gear_report(tuned.values), ran(tuned, 25, friction_scale=0)
    assert report.depths[:4] == approx([0.2] * 4) and report.pitch == approx(0, abs=1e-6)
    assert not any("cap of 1 m" in warning for warning in report.warnings)
    assert tuned.values["points"][4:] == scenario.values["points"][4:]
    assert sim.channels["depth_1"] == approx(0.2, abs=1e-3) and not sim.outcomes["bottomed_out"]


def test_a_low_belly_is_no_support():
    belly = ((0, -1.31, 0), 1e6, 1e5, 3, 3)
    assert gear_report(vessel([*WREN, belly], 600).values).supports == (1, 2, 3)


@pytest.mark.parametrize("law", ["physical", "orbiter"])
def test_hull_points_are_no_wheels(law):
    places = [(-4, 0, -2), (4, 0, -2), (0, 2, -4), (0, 0, -4), (0, 1, -1), (0, 0, 4)]
    speeds = [
        ran(vessel(rows), 3, throttle=1, height=1.302, contact_law=law).channels["speed"]
        for rows in (WREN, WREN + [(place, 1e5, 1e4, 3, 0) for place in places])
    ]
    assert speeds[1] == approx(speeds[0], rel=1e-6) and speeds[0] == approx(9.5, abs=0.2)


@pytest.mark.parametrize(("mu", "freezes"), [(3, True), (1, True), (0.8, False)])
def test_a_slow_creep_is_frozen(mu, freezes):
    assert (10 * (np.tan(np.radians(3)) / mu) ** 2 < np.sqrt(1e-4 / 0.1)) == freezes
    sim = ran(vessel(moth(mu=mu), 3000, 1.62), 40, slope=3, **ORBITER)
    assert ("landed" in event_names(sim)) == freezes == (sim.channels["speed"] == 0)


def test_nothing_freezes_under_power():
    sim = ran(vessel(moth(), 3000, 1.62), 20, lift=0.2, lift_time=100, **ORBITER)
    assert "landed" not in event_names(sim) and sim.channels["total_load"] == approx(0.8 * 3000 * 1.62)


def test_the_cap_of_a_metre_holds_at_rest():
    soft = vessel([((3 * x, -2, 3 * z), 1100, 900, 1, 1) for (x, _, z), *_ in moth()], 3000, 1.62)
    assert max(gear_report(soft.values).depths) == approx(3000 * 1.62 / 4400)
    report = gear_report({**soft.values, **ORBITER})
    assert report.height is None and "sinks past Orbiter's cap" in report.warnings[-1]
    assert ran(soft, 30, **ORBITER).channels["height"] < -2


def test_nothing_touches_above_twice_the_size():
    scenario = vessel(moth(), 3000, 1.62, vessel_size=0.9, **ORBITER)
    history = ran(scenario, 2).history
    assert history["height"][history["total_load"] > 0].max() <= 1.8 > history["height"].min()
    assert any("twice the vessel's Size" in warning for warning in gear_report(scenario.values).warnings)


def test_the_size_is_read_from_the_file(tmp_path):
    (tmp_path / "a.cfg").write_text("Mass = 900\nSize = 0.5\nTouchdownPoints = 0 -2 3  -2 -2 -1  2 -2 -1\n")
    assert "hang at 1 m" in " ".join(gear_report(open_vehicle(tmp_path / "a.cfg").values).warnings)


def test_an_impact_is_slowed_to_60_metres_a_second():
    sim = ran(vessel(moth(1e3, 0, 0), 3000, 0), 0.01, height=2.5, velocity=(30, 0, -120), **ORBITER)
    assert (sim.channels["vx"], sim.channels["vz"]) == approx((15, -60), rel=1e-3)


def test_torque_turns_it_ten_degrees_in_a_step_at_most():
    rows = [((0, -1, 1), 1e9, 0, 0, 0), ((-1, 30, -1), 0, 0, 0, 0), ((1, 30, -1), 0, 0, 0, 0)]
    start = ran(vessel(rows, 1, up_axis="z"), 0, height=0.5, **ORBITER).cursor
    contacts = contact.Contacts(start.model.mass, start.model.gear, start.model.ground, start.state.grips)
    torque = orbiter_contact.orbiter_loads(contacts, rigid_body.read_body(start.state.chassis), ZERO).torque
    assert abs(torque[1]) / 3 / 600**2 == approx(np.radians(10))


@pytest.mark.parametrize("law", ["physical", "orbiter"])
def test_each_side_has_its_own_brake(law):
    rolling = {"velocity": (8, 0, 0), "height": 1.3, "contact_law": law}
    left, right = (ran(vessel(WREN), 1, **rolling, **{side: 0.5}) for side in ("brake_left", "brake_right"))
    assert left.channels["speed"] == approx(right.channels["speed"], rel=0.01)
    assert ran(vessel(WREN), 1, **rolling, brake=0.5).channels["speed"] < left.channels["speed"] < 7
    if law == "orbiter":  # true tyres hold their line
        assert left.channels["heading"] < 89.9 and right.channels["heading"] > 90.1


def test_a_landed_start_is_posed_on_three_springs():
    three, four = (gear_report(vessel(rows, 3000, 1.62).values) for rows in (WREN, moth()))
    assert (three.start_drop, three.start_tilt) == approx((0, 0), abs=2e-3)
    # Points 1 and 3 bear half each, where four would bear a quarter; point 2 bears nothing.
    sag = 3000 * 1.62 / 2 / 2e4
    lean = np.arctan(sag / 3)
    assert four.start_tilt == approx(np.degrees(lean))
    assert four.start_drop == approx(2 - sag / 2 - (2 - sag) * np.cos(lean))
