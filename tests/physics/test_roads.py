"""The roads, the cruise control, the start at rest and a ride's outcomes, each against a second route."""

import math

import numpy as np
import pytest
from physics_support import columns, event_names, ran
from pytest import approx
from scipy import signal, special

from kinelab.physics import Scenario
from kinelab.physics.core.ground import over_ridges, sample_road
from kinelab.physics.scenes.touchdown.ride import comfort_gain
from kinelab.physics.scenes.touchdown.roads import surface_of

MASS, WHEELBASE, STIFFNESS = 1010, 2.476, 25000
NATURAL = math.sqrt(4 * STIFFNESS / MASS)  # rad/s
RIDE = ("steady_amplitude", "rms_acceleration", "comfort", "suspension_travel", "load_variation")


def surface(**params):
    return surface_of(Scenario("touchdown", params).values)


def balanced(ratio, law="physical"):
    """The car on four equal springs and dampers, with its CG midway between them so that it never nods."""
    pushed_at = -0.422 + (law == "jsbsim") * 9.81 / NATURAL**2  # a strut's wheel rises to the ground
    damping = ratio * 2 * MASS * NATURAL / 4
    springs = {f"{axle}_stiffness": STIFFNESS for axle in ("front", "rear")}
    dampers = {f"{axle}_damping": damping for axle in ("front", "rear")}
    return {"cg_offset": (0.154, 0, pushed_at), "start": "at_rest", **springs, **dampers}


def transmitted(r, ratio):
    return (1 + 2j * ratio * r) / (1 - r**2 + 2j * ratio * r)


def on_a_sine(r, ratio, bumps=0.02, spacing=WHEELBASE, seconds=40, **params):
    speed = r * NATURAL / math.tau * spacing
    road = {"road": "sine", "bump_height": bumps, "bump_spacing": spacing}
    car = balanced(ratio, params.get("contact_law"))
    return ran("touchdown", seconds, **car | road | {"cruise_speed": speed} | params)


@pytest.mark.parametrize("law", ["physical", "jsbsim"])
@pytest.mark.parametrize("ratio", [0.15, 0.5])
@pytest.mark.parametrize("r", [0.4, 1, math.sqrt(2), 3, 6.31])
def test_a_sine_road_moves_a_balanced_body_as_the_closed_form_says(r, ratio, law):
    found = on_a_sine(r, ratio, contact_law=law).outcomes
    moved, rate = 0.01 * transmitted(r, ratio), r * NATURAL
    rms = abs(moved) * rate**2 / math.sqrt(2)
    assert found["steady_amplitude"] == approx(abs(moved), rel=0.01)
    assert found["rms_acceleration"] == approx(rms, rel=0.01)
    assert found["comfort"] == approx(rms * comfort_gain(rate / math.tau), rel=0.01)
    assert found["suspension_travel"] == approx(2 * abs(moved - 0.01), rel=0.02)
    assert found["load_variation"] == approx(100 * rms / 9.81, rel=0.02)


def test_orbiters_law_gives_the_closed_form_too():
    """With no friction, since that law would roll the car 29° off its nose."""
    params = {"start": "drop", "height": -0.09, "velocity": (NATURAL / math.tau * WHEELBASE * 3, 0, 0)}
    sim = on_a_sine(3, 0.15, 0.002, contact_law="orbiter", friction_scale=0, cruise_speed=0, **params)
    assert sim.outcomes["steady_amplitude"] == approx(0.001 * abs(transmitted(3, 0.15)), rel=0.02)


def test_shaking_at_the_rate_of_the_ticks_is_measured_or_called_unknown():
    r = 100 * math.tau / NATURAL
    found = on_a_sine(r, 0.15, 0.0005, WHEELBASE / 8, seconds=9).outcomes
    rms = 0.00025 * abs(transmitted(r, 0.15)) * (100 * math.tau) ** 2 / math.sqrt(2)
    assert found["rms_acceleration"] == approx(rms, rel=0.02)
    assert all(math.isnan(found[name]) for name in ("steady_amplitude", "comfort", "load_variation"))


def test_a_ride_that_has_not_settled_has_no_figures():
    for sim in (
        on_a_sine(1, 0.5, seconds=2.5),
        on_a_sine(0.7, 0, seconds=20),
        on_a_sine(3, 0.5, seconds=14, start="drop", max_acceleration=0.3),
    ):
        assert all(math.isnan(sim.outcomes[name]) for name in RIDE)
    assert math.isnan(ran("rough_road", 20).outcomes["steady_amplitude"])
    speeding_up = ran("washboard", 15, cruise_speed=0, throttle=0.1).outcomes
    assert math.isnan(speeding_up["steady_amplitude"]) and speeding_up["rms_acceleration"] > 0


def test_the_comfort_weighting_has_the_standards_gains():
    gains = {0.5: 0.418, 1: 0.482, 2: 0.531, 4: 0.967, 6.3: 1.054, 10: 0.988, 20: 0.636, 50: 0.246}
    assert comfort_gain(np.array(list(gains))) == approx(list(gains.values()), abs=0.002)


def test_comfort_is_what_the_standards_filter_gives_when_it_is_run_in_time():
    sim = ran("rough_road", 60, cruise_speed=5)
    w1, w2, w3, w5, w6 = math.tau * np.array([0.4, 100, 12.5, 2.37, 3.35])
    sections = [
        signal.butter(2, w1, "high", analog=True),
        signal.butter(2, w2, analog=True),
        ([w3, w3**2], [1, w3 / 0.63, w3**2]),
        ([1, w5 / 0.91, w5**2], [1, w6 / 0.91, w6**2]),
    ]
    felt = signal.resample_poly(sim.history["az"], 20, 1)
    for section in sections:
        felt = signal.lfilter(*signal.bilinear(*section, fs=2000), felt)
    assert sim.outcomes["comfort"] == approx(felt[8000:].std(), rel=0.02)


def test_the_main_wave_of_ridges_is_twice_their_spacing():
    x = np.arange(96) / 4
    waves = np.abs(np.fft.rfft(surface(bump_height=1, bump_spacing=6).heights(x, 0), norm="forward")) * 2
    assert waves[1:8] == approx([0, 0.3, 0, 0.3, 0, 0.1, 0])  # 12, 6 and 4 m long


@pytest.mark.parametrize(("name", "level"), list(zip("abcde", [16, 64, 256, 1024, 4096], strict=True)))
def test_every_track_of_a_rough_road_has_its_classes_spectrum(name, level):
    road, x = surface(road="rough", road_class=name, road_seed=level), np.arange(20480) * 0.05
    for y in (-0.689, 0.689, 4.4):
        cycles, density = signal.periodogram(road.heights(x, y), fs=20)
        for low in 0.011 * 2.0 ** np.arange(8):
            octave = (low <= cycles) & (cycles < 2 * low)
            assert density[octave] == approx(level * 1e-6 * (cycles[octave] / 0.1) ** -2, rel=0.02)


def test_the_two_tracks_share_their_long_waves_as_on_a_surface_alike_in_all_directions():
    x, shared = np.arange(8192) / 8, 0
    for seed in range(4):
        right, left = np.fft.rfft(surface(road="rough", road_seed=seed).heights(x, [[-0.689], [0.689]]))
        shared += np.cos(np.angle(right * left.conj())) / 4
    cycles = np.arange(len(shared)) / 1024
    for low in (0.011, 0.04, 0.1, 0.5, 1.4):
        band = (low <= cycles) & (cycles < 2 * low)
        apart = math.tau * cycles[band] * 1.378
        assert shared[band].mean() == approx((apart * special.k1(apart)).mean(), abs=0.08)
    assert surface(road="rough", road_seed=1).heights(5, 0) != surface(road="rough", road_seed=2).heights(
        5, 0
    )


@pytest.mark.parametrize("speed", [16, 32])
def test_the_ride_on_a_rough_road_is_that_of_linear_theory(speed):
    """Over one whole length of the road. At 32 m/s it shakes the car at up to 90 Hz."""
    sim = ran(
        "touchdown", 1024 / speed + 2, **balanced(0.4), road="rough", road_class="a", cruise_speed=speed
    )
    x, road = np.arange(16384) / 16, surface_of(sim.params)
    under = np.mean([road.heights(x + axle, y) for axle in (0, WHEELBASE) for y in (-0.689, 0.689)], axis=0)
    rates = math.tau * np.arange(8193) / 1024 * speed
    shaking = np.abs(np.fft.rfft(under, norm="forward") * transmitted(rates / NATURAL, 0.4)) * rates**2
    assert sim.outcomes["rms_acceleration"] == approx(math.sqrt(2) * np.linalg.norm(shaking), rel=0.02)
    weighted = shaking * comfort_gain(rates / math.tau)
    assert sim.outcomes["comfort"] == approx(math.sqrt(2) * np.linalg.norm(weighted), rel=0.02)


@pytest.mark.parametrize("road", ["sine", "step", "rough"])
def test_a_roads_normal_is_that_of_its_heights(road):
    felt = surface(road=road, bump_height=0.12, bump_skew=25, road_start=0.3).felt
    x, y = np.random.default_rng(1).uniform(-0.5, 0.5, (2, 200))
    heights, normals = sample_road(felt, x, y)
    assert np.ptp(heights) > 0.005
    for axis, (dx, dy) in enumerate(((1e-7, 0), (0, 1e-7))):
        slopes = (sample_road(felt, x + dx, y + dy)[0] - heights) / 1e-7
        assert -normals[:, axis] / normals[:, 2] == approx(slopes, abs=1e-4)


def test_a_tyre_rolls_round_the_edge_of_the_kerb_that_is_drawn():
    kerb, x = surface(road="step", bump_height=0.12, road_start=4), np.linspace(3.77, 4, 50)
    assert kerb.heights([3.999, 4.001], 0).tolist() == [0, 0.12]
    hubs = sample_road(kerb.felt, x, 0)[0] + 0.3
    assert np.hypot(x - 4, hubs - 0.12) == approx(0.3)


def test_a_kerb_costs_a_coasting_car_just_its_height():
    kerb = {"road": "step", "bump_height": 0.12, "damping_scale": 0, "friction_scale": 0}
    sim = ran("touchdown", 4, **kerb, start="at_rest", cruise_speed=3)
    assert sim.channels["x"] > 8 and sim.history["speed"].min() < 2.7
    assert sim.history["energy"] == approx(sim.history["energy"][0], rel=0.002)


def test_peaks_between_ticks_are_caught_on_a_road():
    kerb = {"road": "step", "bump_height": 0.1, "start": "at_rest", "cruise_speed": 10}
    sim, fine = ran("touchdown", 2, **kerb), ran("touchdown", 2, **kerb, fine_steps=True)
    # As the front tyres meet the edge, their dampers are driven up the ramp at once.
    cosine, damping = 2 / 3, sim.params["front_damping"]
    load = (4337.8 / 2 + damping * 10 * math.tan(math.acos(cosine))) / cosine
    assert sim.history["tick_peak_load"][:55].max() == approx(load, rel=0.03)
    assert sim.outcomes["peak_g"] == approx(fine.cursor.state.peaks["load"][-1] / MASS / 9.80665, rel=0.03)
    assert sim.outcomes["peak_g"] > 1.2 * sim.history["g_load"].max()


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"contact_law": "orbiter"},
        {"slope": 20, "yaw": 50, "brake": 1},
        {"slope": -10, "cruise_speed": 25},
        {"slope": 8, "yaw": 130, "cruise_speed": 6, "contact_law": "jsbsim"},
        {"bump_height": 0.35, "brake": 1},
        {"road": "sine", "bump_height": 0.3, "bump_skew": 30, "brake": 1, "compression_limit": 0.09},
        {"road": "rough", "road_class": "e", "brake": 1, "stiffness_scale": 30},
        {"vehicle": "cube", "lowering": 0, "stiffness_scale": 10, "slope": 5},
    ],
)
def test_a_start_at_rest_stays_so(params):
    sim = ran("touchdown", 3, start="at_rest", **params)
    assert np.ptp(sim.history["height"]) < 2e-5 and np.ptp(columns(sim, "pitch", "roll"), axis=0).max() < 0.01
    assert sim.history["speed"] == approx(params.get("cruise_speed", 0), abs=1e-3)
    assert not sim.events


def test_a_vehicle_with_no_rest_is_set_down_and_says_so():
    sim = ran("touchdown", 6, start="at_rest", gravity=0, cruise_speed=5)
    assert event_names(sim) == ["no_rest"] and sim.history["height"] == approx(0.422)
    assert math.isnan(sim.outcomes["comfort"])


def test_the_cruise_control_reaches_and_holds_its_speed_and_gives_way_to_the_brake():
    sim = ran("touchdown", 25, cruise_speed=35, slope=6, steer=0.002)
    assert sim.history["speed"].max() < 35.5 and sim.channels["speed"] == approx(35, abs=0.01)
    sim.set(slope=-10, cruise_speed=20)
    sim.advance(20)
    assert sim.channels["speed"] == approx(20, abs=0.01)
    sim.set(brake=1)
    sim.advance(5)
    assert sim.channels["speed"] < 1e-3
    assert ran("washboard", 20).history["vx"][500:].mean() == approx(3.9, rel=0.005)


def test_washboard():
    assert ran("washboard", 15).outcomes["steady_amplitude"] == approx(3.5 * 0.02, rel=0.02)
    assert ran("washboard", 15, cruise_speed=10).outcomes["steady_amplitude"] < 0.01


def test_rough_road():
    run = ran("rough_road", 30)
    own, soft, firm = run.outcomes, *(ran(pin.scenario, 30).outcomes for pin in run.scenario.study.pins)
    assert soft["comfort"] < own["comfort"] < firm["comfort"]
    assert own["load_variation"] < min(soft["load_variation"], firm["load_variation"])
    assert soft["suspension_travel"] > own["suspension_travel"] > firm["suspension_travel"]


def test_kerb():
    sim = ran("kerb", 7)
    assert sim.channels["height"] == approx(0.322 + 0.12, abs=0.002)
    assert len({int(sim.history[f"load_{wheel}"].argmax()) for wheel in (1, 2, 3, 4)}) == 4
    assert ran("kerb", 7, cruise_speed=3).outcomes["peak_g"] > 1.2 * sim.outcomes["peak_g"]


def test_no_point_under_the_ridges_is_passed_over():
    x, y = np.random.default_rng(2).uniform(-40, 40, (2, 3000))
    ridges = surface(bump_height=0.5, bump_spacing=3)
    spare = [over_ridges(ridges.felt, *place) for place in zip(x / 3, y / 3, strict=True)] - ridges.heights(
        x, y
    )
    assert spare.min() > 0 and spare.max() < 0.05
