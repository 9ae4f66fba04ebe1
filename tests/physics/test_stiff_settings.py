"""Stiff points must settle, and those that cannot be computed must be refused with a value that can."""

import re

import pytest
from physics_support import energy_gain, ran
from pytest import approx

from kinelab.physics import InputError, Simulation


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
