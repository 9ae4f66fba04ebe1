"""The landing test, against closed forms for a body that only heaves."""

import numpy as np
import pytest
from gear_samples import FEELERS, WREN, moth, vessel
from physics_support import ran, xyz
from pytest import approx

from kinelab.physics import InputError, hardest_landing, land
from kinelab.physics.analysis.landing_setup import approach_of, landing_changes

G, MASS = 9.81, 3000
TAIL = ((0, -0.6, -4.5), 1e6, 1e5, 0.5, 0.5)


def lander(omega, ratio, mu=2, **params):
    return vessel(moth(MASS * omega**2 / 4, 2 * ratio * MASS * omega / 4, mu), MASS, **params).values


@pytest.mark.parametrize("law", ["physical", "orbiter", "jsbsim"])
@pytest.mark.parametrize("omega", [12, 900])  # the second is over in 3.5 ms, inside one tick
@pytest.mark.parametrize("ratio", [0.2, 0.8])
def test_the_peaks_of_a_damped_spring(law, omega, ratio):
    ringing = omega * np.sqrt(1 - ratio**2)
    time = np.linspace(0, np.pi / ringing, 20001)
    depth = 2 / ringing * np.exp(-ratio * omega * time) * np.sin(ringing * time)
    load = MASS / 4 * (omega**2 * depth + 2 * ratio * omega * np.gradient(depth, time, edge_order=2))
    first = land(lander(omega, ratio, contact_law=law), sink_rate=2, lift=1, lift_time=1000)
    assert [leg.peak_travel for leg in first.points] == approx([depth.max()] * 4, rel=5e-4)
    assert [leg.peak_load for leg in first.points] == approx([load.max()] * 4, rel=2e-4)
    assert first.peak_g == approx((4 * load.max() / MASS + G) / 9.80665, rel=2e-4)


@pytest.mark.parametrize("lift", [0, 2 / 3])
def test_an_undamped_leg_travels_and_bounces_as_energy_says(lift):
    result = land(lander(15, 0), sink_rate=2, lift=lift, lift_time=1000)
    sag = G * (1 - lift) / 15**2
    assert result.points[0].peak_travel == approx(sag + np.hypot(sag, 2 / 15), rel=1e-3)
    assert result.bounce == approx(2**2 / (2 * G * (1 - lift)), rel=1e-3)


@pytest.mark.parametrize("uphill", [0, 70, 180, -120])
def test_it_meets_any_slope_at_the_rate_and_attitude_asked(uphill):
    scenario = vessel(WREN + FEELERS)
    changes = land(scenario.values, sink_rate=1, speed=9, pitch=7, roll=-4, slope=8, uphill=uphill).changes
    now, rise = ran(scenario, 0, **changes).channels, np.tan(np.radians(8))
    assert (now["pitch"], now["roll"], (90 - now["heading"] - uphill + 180) % 360) == approx((7, -4, 180))
    assert now["vx"] * rise - now["vz"] == approx(1) and np.hypot(now["vx"], now["vy"]) == approx(9)
    sim = ran(scenario, 0, **changes)
    assert landing_changes(sim.params, approach_of(sim.params))["velocity"] == approx(changes["velocity"])
    assert [approach_of(sim.params)[name] for name in ("sink_rate", "pitch", "roll")] == [1, 7, -4]
    rotation = np.array([[now[f"r_{a}{b}"] for b in "xyz"] for a in "xyz"])
    wheels = xyz(sim)[0] + np.array([point.position for point in scenario.values["points"][:3]]) @ rotation.T
    assert (wheels[:, 2] - wheels[:, 0] * rise).min() == approx(0, abs=1e-8)


def test_the_uphill_leg_takes_the_blow():
    left, right = (land(vessel(WREN).values, sink_rate=2, slope=6, uphill=side).points for side in (-90, 90))
    assert left[1].peak_load == approx(right[2].peak_load, rel=1e-3)
    sim = ran(vessel(WREN), 0.02, **land(vessel(WREN).values, slope=6, uphill=90).changes)
    assert sim.channels["load_3"] > 0 == sim.channels["load_2"]


def test_it_stops_as_coulomb_says():
    result = land(lander(25, 1, mu=0.3), sink_rate=0, speed=20)
    assert result.stopping_distance == approx(20**2 / (2 * 0.3 * G), rel=2e-3) and result.survives
    rolling = land(lander(25, 1, mu=0), speed=20)
    assert rolling.stopping_distance is None and "still moving" in rolling.notes[-1]


def test_the_tail_strikes_past_its_angle():
    values, angle = vessel([*WREN, TAIL]).values, np.degrees(np.arctan(0.8 / 3.6))
    clear, struck = (land(values, sink_rate=0.5, pitch=pitch) for pitch in (angle - 4, angle + 0.1))
    assert (clear.tail_strike, clear.struck, clear.survives) == (False, (), True)
    assert (struck.tail_strike, struck.struck) == (True, (4,)) and "point 4" in struck.failures[0]
    assert land(vessel(WREN).values).tail_strike is None


@pytest.mark.parametrize(("margin", "tips"), [(-3, False), (3, True)])
def test_it_tips_when_the_cg_passes_the_wheels(margin, tips):
    values = vessel(WREN, stiffness_scale=30, damping_scale=10).values
    result = land(values, sink_rate=0, pitch=np.degrees(np.arctan(0.9 / 1.4)) + margin, max_g=0)
    assert result.tipped_over == tips != result.survives


@pytest.mark.parametrize(
    ("limit", "words"),
    [({"max_travel": 0.2}, "travel"), ({"max_load": 33750}, "load"), ({"max_g": 45 / 9.80665}, "g.")],
)
def test_the_hardest_landing_is_where_energy_reaches_the_limit(limit, words):
    values, sag = lander(15, 1e-4), G / 15**2
    hardest = hardest_landing(values, **{"max_g": 0, **limit})
    assert hardest.sink_rate == approx(15 * np.sqrt((0.2 - sag) ** 2 - sag**2) - 0.005, abs=0.006)
    assert words in hardest.failures[0]


def test_the_search_says_when_nothing_or_everything_is_survived():
    assert hardest_landing(lander(15, 0.5), max_g=0.5).sink_rate is None
    assert hardest_landing(lander(15, 1.5), max_g=0) == (50, ())


@pytest.mark.parametrize(
    ("wishes", "words"), [({"sink": 1}, "sink_rate"), ({"lift": 2}, "0 to 1"), ({"sink_rate": -1}, "range")]
)
def test_bad_wishes(wishes, words):
    with pytest.raises(InputError, match=words):
        land({}, **wishes)
