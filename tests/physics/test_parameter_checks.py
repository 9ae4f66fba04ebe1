import numpy as np
import pytest
from physics_support import ran

from kinelab.physics import InputError, Simulation

POINT = {"position": (0, 0, -1), "stiffness": 1, "damping": 1, "mu": 1, "mu_lng": 1}


@pytest.mark.parametrize(
    ("scene", "params", "words"),
    [
        ("splashdwn", {}, "did you mean 'splashdown'"),
        ("splashdown", {"mas": 1}, "did you mean 'mass'"),
        ("splashdown", {"mass": -1}, "mass = -1 is out of range; use 0.001 to 1e+10 kg"),
        ("splashdown", {"mass": float("nan")}, "mass = nan is out of range"),
        ("splashdown", {"mass": 10**400}, "mass = inf is out of range"),
        ("splashdown", {"mass": "heavy"}, "mass must be a number"),
        ("splashdown", {"mass": True}, "mass must be a number"),
        ("splashdown", {"mass": "9,300"}, "has a comma"),
        ("splashdown", {"mass": 1, "Mass": 2}, "given twice"),
        ("splashdown", {"mass.x": 1}, "only a vector has parts"),
        ("splashdown", {"velocity": "1,2"}, "three numbers"),
        ("splashdown", {"velocity": (0, 1e9, 0)}, "velocity.y = 1e+09 is out of range"),
        ("missile", {"guidance": "leed"}, "did you mean 'lead'"),
        ("missile", {"self_destruct": "maybe"}, "true or false"),
        ("missile", {"update_rate": 4}, "use 5 to 1000 Hz"),
        ("dogfight", {"seed": 1.5}, "whole number"),
        ("touchdown", {"points": [POINT]}, 'add vehicle = "custom"'),
        ("touchdown", {"points": [POINT, {"position": (0, 0, 0)}]}, "point 2: it has no stiffness"),
        ("touchdown", {"points": [POINT | {"dampng": 1}]}, "did you mean 'damping'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(scene, params, words):
    with pytest.raises(InputError) as refusal:
        Simulation(scene, **params)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("given", "name", "stored"),
    [
        ({" Linear-Drag ": " 1e3 "}, "linear_drag", 1000),
        ({"height": "−2"}, "height", -2),
        ({"mass": np.float32(50)}, "mass", 50),
        ({"velocity": "[1, 2, 3]"}, "velocity", (1, 2, 3)),
        ({"gyration.z": 2, "gyration.x": 3}, "gyration", (3, 1, 2)),
        ({"pull": "On"}, "pull", True),
    ],
)
def test_values_are_read_as_people_write_them(given, name, stored):
    assert Simulation("splashdown", **given).params[name] == stored


@pytest.mark.parametrize(
    ("scene", "params"),
    [
        ("splashdown", {"height": -50}),
        ("splashdown", {"mass": 0.1}),
        ("splashdown", {"water_density": 0}),
        ("touchdown", {"mass": 0.1}),
        ("touchdown", {"stiffness_scale": 0, "damping_scale": 0}),
        ("touchdown", {"stiffness_scale": 1000, "damping_scale": 1000, "friction_scale": 1000}),
        ("missile", {"target_position": (0, 50e3, 1000)}),
        ("missile", {"target_position": (0, 0, 10), "thrust": 0}),
        ("dogfight", {"start_distance": 0}),
    ],
)
def test_the_limits_are_far_wider_than_the_sliders(scene, params):
    assert np.isfinite(list(ran(scene, 0.5, **params).channels.values())).all()


@pytest.mark.parametrize("changes", [{"gravity": 1, "mass": -1}, {"mass": 0.001, "damping_scale": 1e6}])
@pytest.mark.parametrize("restarting", [{}, {"height": 2}])
def test_a_refused_edit_changes_nothing(changes, restarting):
    sim = ran("touchdown", 1)
    before = (sim.scenario, sim.channels, dict(sim.params))
    with pytest.raises(InputError):
        sim.set(**changes, **restarting)
    assert (sim.scenario, sim.channels, sim.params) == before


@pytest.mark.parametrize("seconds", [-1, float("inf"), float("nan"), "soon"])
def test_a_bad_time_is_refused(seconds):
    sim = Simulation("missile")
    for move in (sim.advance, sim.seek):
        with pytest.raises(InputError):
            move(seconds)


def test_an_unknown_channel_offers_the_nearest():
    with pytest.raises(KeyError, match="did you mean 'volume'"):
        Simulation("splashdown").history["volum"]
