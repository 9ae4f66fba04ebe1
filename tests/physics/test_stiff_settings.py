"""Stiff points must settle, and those that cannot be computed must be refused with a value that can."""

import math
import re

import numpy as np
import pytest
from physics_support import columns, energy_gain, event_names, ran
from pytest import approx

from kinelab.physics import InputError, Simulation
from kinelab.physics.core import rigid_body
from kinelab.physics.core.clock import new_clock
from kinelab.physics.core.records import copied
from kinelab.physics.core.whirl import whirled


def every_point(stiffness, damping):
    groups = ("front", "rear", "body")
    return {f"{g}_stiffness": stiffness for g in groups} | {f"{g}_damping": damping for g in groups}


STIFF = {
    "2 kg": {"mass": 2, **every_point(1e6, 1e5)},
    "4000 t": {"mass": 4e6, **every_point(1e8, 1e7)},
    "50 kg car": {"mass": 50, "stiffness_scale": 100, "damping_scale": 100},
}


@pytest.mark.parametrize("law", ["physical", "orbiter"])
@pytest.mark.parametrize("case", STIFF)
def test_stiff_points_settle_without_gaining_energy(case, law):
    sim = ran("touchdown", 6 if case == "4000 t" else 2, contact_law=law, pitch=3, roll=2, **STIFF[case])
    assert energy_gain(sim) < 1e-6 * sim.history["energy"][0]
    assert sim.channels["speed"] < 1e-4
    assert sim.channels["total_load"] == approx(sim.params["mass"] * 9.81, rel=1e-3)


def test_playback_speed_does_not_change_a_stiff_landing():
    slow, fast = Simulation("touchdown", **STIFF["2 kg"]), ran("touchdown", 0.5, **STIFF["2 kg"])
    for _ in range(300):
        slow.advance(0.1 / 60)
    assert slow.channels == fast.channels


@pytest.mark.parametrize("field", ["stiffness", "damping"])
def test_a_refusal_names_the_point_and_the_largest_value_that_works(field):
    name = f"rear_{field}"
    with pytest.raises(InputError, match=r"point 3 \(rear right\) is too stiff") as refusal:
        Simulation("touchdown", mass=2, **{name: 1e15})
    largest = float(re.search(r"works is (\S+)", str(refusal.value))[1])
    sim = ran("touchdown", 0.02, mass=2, height=0.422, **{name: largest})
    assert sim.channels["speed"] < 0.2
    with pytest.raises(InputError):
        sim.set(**{name: 1.05 * largest})


@pytest.mark.parametrize(
    ("scene", "name"),
    [
        ("splashdown", "linear_drag"),
        ("splashdown", "angular_drag"),
        ("dogfight", "stiffness"),
        ("dogfight", "damping"),
    ],
)
def test_other_scenes_also_offer_a_value_that_works(scene, name):
    with pytest.raises(InputError, match=f"{name} = 1e\\+12 is too stiff") as refusal:
        Simulation(scene, mass=1, **{name: 1e12})
    largest = float(re.search(r"works is (\S+)", str(refusal.value))[1])
    assert ran(scene, 0.02, mass=1, **{name: largest}).time == 0.02
    with pytest.raises(InputError):
        Simulation(scene, mass=1, **{name: 1.05 * largest})


# The far corner of the sliders, where RK4 would take some ten million substeps a second.
LIGHT = {"mass": 50, "inertia": (0.05, 0.05, 0.05), "stiffness_scale": 100, "damping_scale": 100}
CORNER = LIGHT | {"front_damping": 1e4, "rear_damping": 1e4, "body_damping": 5e4}
LAWS = ["physical", "orbiter", "jsbsim"]


def substeps(sim, ticks):
    clock = new_clock(sim.tick, 1e-9)
    before, width = clock.substeps_left, len(sim.scene.channels.declared)
    rows, extra = np.empty((ticks + 1, width)), np.empty((ticks + 1, len(sim.channels) - width))
    sim.scene.motion.run(sim.cursor.model, copied(sim.cursor.state), clock, rows, extra)
    return before - clock.substeps_left


@pytest.mark.parametrize("law", LAWS)
def test_the_stiffest_sliders_take_few_steps_and_say_so_and_sink_as_the_closed_form_says(law):
    params = CORNER | {"contact_law": law, "front_stiffness": 3e4, "rear_stiffness": 3e4, "height": 0.422}
    sim = ran("touchdown", 1, **params, cg_offset=(0.154, 0, 0))
    sag, lag = 50 * 9.81 / (4 * 3e6), 1e4 / 3e4
    assert sim.history["depth_1"] == approx(sag * (1 - np.exp(-sim.history["time"] / lag)), abs=1e-3 * sag)
    assert sim.history["load_1"][1:] == approx(50 * 9.81 / 4, rel=1e-3)
    assert event_names(sim).count("stiff") == 1 and substeps(sim, 10) < 3000


@pytest.mark.parametrize("law", ["physical", "jsbsim"])  # Orbiter's limit on torque can add energy
def test_the_stiffest_sliders_tumble_without_gaining_energy_and_replay(law):
    params = CORNER | {
        "contact_law": law,
        "roll": 130,
        "height": 1.6,
        "spin": (90, 200, 40),
        "friction_scale": 3,
    }
    sim = ran("touchdown", 3, **params, velocity=(3, 1, 0), cg_offset=(0.8, 0.3, 0), bump_height=0.1)
    assert "stiff" in event_names(sim) and energy_gain(sim) < 1e-4 * sim.history["energy"][0]
    end = sim.channels
    sim.seek(1.234)
    sim.seek(3)
    assert sim.channels == end


def test_implicit_friction_sticks_and_slides_as_coulomb_says():
    params = CORNER | {"start": "at_rest", "brake": 1, "slope": 20}
    held = ran("touchdown", 2, **params)
    assert "stiff" in event_names(held) and np.ptp(held.history["x"]) < 1e-6
    held.set(tyre_grip=0.3)
    held.advance(1)
    slope = math.radians(20)
    assert held.channels["speed"] == approx(9.81 * (math.sin(slope) - 0.3 * math.cos(slope)), rel=0.005)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("ground", [{"road": "rough"}, {"compression_limit": 1e-5, "bump_height": 0.1}])
def test_implicit_steps_follow_rk4_where_both_can_go(law, ground):
    damping = 50 if law == "jsbsim" else 100  # struts take twice the substeps
    params = {"mass": 50, "stiffness_scale": 10, "damping_scale": damping, "contact_law": law, **ground}
    params |= {"inertia": (0.3, 1, 1), "start": "at_rest", "cruise_speed": 2, "steer": 0.3}
    quick, exact = Simulation("touchdown", **params), Simulation("touchdown", **params)
    quick.cursor.state.stiff.effort.debt = 10**9  # as if its reserve were long spent
    quick.advance(1)
    exact.advance(1)
    assert quick.cursor.state.stiff.effort.implicit_steps > 200 and "stiff" not in event_names(exact)
    assert columns(quick, "x", "y", "z") == approx(columns(exact, "x", "y", "z"), abs=1e-3)
    assert columns(quick, "pitch", "roll") == approx(columns(exact, "pitch", "roll"), abs=0.02)


def test_a_body_that_is_flung_out_of_the_ground_whirls_cheaply_and_keeps_its_energy():
    buried = {
        "height": 0,
        "pitch": 45,
        "body_stiffness": 3e5,
        "body_damping": 0,
        "inertia": (0.05, 0.07, 0.1),
    }
    sim = ran(
        "touchdown",
        1,
        **LIGHT | buried | {"damping_scale": 0, "roll": 170},
        friction_scale=0,
        compression_limit=0.01,
    )
    assert (
        np.linalg.norm(columns(sim, "omega_x", "omega_y", "omega_z")[-1]) > 2e5 and substeps(sim, 10) < 3000
    )
    assert sim.history["energy"][50:] == approx(sim.history["energy"][0], rel=0.005)
    assert np.diff(sim.history["vz"][50:]) == approx(-0.0981)


def test_whirling_turns_a_body_as_rk4_does():
    sim = Simulation("touchdown", height=50, spin=(300, -200, 250))
    body = rigid_body.read_body(sim.cursor.state.chassis)
    for _ in range(200):
        body = whirled(sim.cursor.model.mass, body, (0, 0, -9.81), 0.005)
    sim.advance(1)
    end = rigid_body.read_body(sim.cursor.state.chassis)
    assert np.array(body.rotation) == approx(np.array(end.rotation), abs=2e-3)
    assert body.position == approx(end.position)
