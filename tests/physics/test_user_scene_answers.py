"""Scenes written on the kit, against closed forms and against the built-in scenes."""

import math
from pathlib import Path

import numpy as np
import pytest
from physics_support import event_names, ran, sign_changes, whole_history, xyz
from pytest import approx
from scene_samples import LANDER, PENDULUM, scene_of, spring_with, written
from scipy.special import ellipk

from kinelab.physics import Simulation
from kinelab.physics.scenes import missile


@pytest.mark.parametrize("length", [1, 3, 0.001])
def test_the_pendulums_period_at_150_degrees_is_the_elliptic_integrals(length):
    exact = 4 * math.sqrt(length / 9.81) * ellipk(math.sin(math.radians(75)) ** 2)
    sim = ran(PENDULUM, 100 * exact, length=length, damping=0, start_angle=150)
    crossings = sign_changes(sim.history["time"], sim.history["angle"])
    assert not sim.scene.notes and sim.history["angle"][0] == approx(150)
    assert 2 * (crossings[-1] - crossings[0]) / (len(crossings) - 1) == approx(exact, rel=1e-4)


def test_the_pendulum_is_short():
    assert len(PENDULUM.read_text(encoding="utf-8").splitlines()) < 30


def test_a_stiff_equation_and_a_fast_force_are_followed(tmp_path):
    body = """
        slow = state()
        driven = state()
        def rates(self, rate):
            rate.slow = -1e4 * (self.slow - math.cos(self.time))
            rate.driven = 700 * math.cos(700 * self.time)
    """
    sim = ran(scene_of(tmp_path, "Equations", body), 2)
    assert sim.channels["slow"] == approx(math.cos(2) + 1e-4 * math.sin(2), abs=1e-5)
    assert sim.history["driven"] == approx(np.sin(700 * sim.history["time"]), abs=1e-5)


def test_vectors_choices_constants_helpers_and_jumps_compile(tmp_path):
    body = """
        DOWN = np.array([0.0, 0.0, -1.0])
        planet = choice("earth", options=("earth", "moon"))
        throw = vector((1, 0, 5), unit="m/s", live=False)
        warmth = number(20, unit="°C")
        position = vector_state("m", prefix="")
        velocity = vector_state("m/s")
        bounces = state(discrete=True)
        felt = channel("°C")
        bounce = event()
        @property
        def gravity(self):
            return 10.0 if self.planet == "earth" else 2.0
        def weight(self, share=1.0):
            return share * self.gravity * self.DOWN
        def start(self):
            self.velocity = self.throw
        def rates(self, rate):
            rate.position = self.velocity
            rate.velocity = self.weight()
            self.felt = self.warmth
        def update(self):
            if self.position[2] < -1e-6 and self.velocity[2] < 0:
                self.velocity = (self.velocity[0], 0, -self.velocity[2])
                self.bounces += 1
                self.bounce = True
    """
    path = scene_of(tmp_path, "Equations", body)
    sim = ran(path, 2.5)
    assert not sim.scene.notes
    assert (sim.history["z"].max(), sim.channels["x"], sim.channels["felt"]) == approx(
        (1.25, 2.5, 20), abs=1e-3
    )
    assert (sim.channels["bounces"], event_names(sim)) == (2, ["bounce", "bounce"])
    assert ran(path, 2.5, planet="moon").channels["z"] == approx(6.25)


def test_the_lander_obeys_the_rocket_equation_until_its_fuel_is_gone():
    sim = ran(LANDER, 50, throttle=1, gravity=0)
    assert not sim.scene.notes
    assert sim.channels["vz"] == approx(3000 * math.log(1620 / 1500), rel=1e-5)
    assert sim.channels["fuel"] == approx(0, abs=1e-3) and sim.channels["thrust"] == 0


def test_the_lander_rests_on_its_legs_and_crashes_only_when_it_falls():
    soft, hard = ran(LANDER, 20, start_height=3), ran(LANDER, 20)
    assert [soft.channels[f"depth_{n}"] for n in (1, 2, 3, 4)] == approx([1620 * 1.62 / 48000] * 4, abs=1e-6)
    assert (soft.outcomes["crash"], hard.outcomes["crash"]) == (0, 1)
    assert hard.events[0].time == approx(math.sqrt(2 * 23 / 1.62), abs=1e-3)


def test_a_control_function_lands_it():
    sim = Simulation(LANDER)
    sim.advance(30, control=lambda now: {"throttle": float(now["vz"] < -0.5 - 0.2 * (now["z"] - 2))})
    assert (sim.outcomes["touchdown"], sim.outcomes["crash"]) == (1, 0)
    assert np.array_equal(whole_history(ran(sim.scenario, 30)), whole_history(sim))


def test_a_body_on_points_moves_as_the_touchdown_scenes_does(tmp_path):
    body = """
        def vehicle(self):
            feet = [Point((x, y, -0.4), 2e4, 1500, 0.7, 0.7) for x in (-1, 1.3) for y in (-0.7, 0.7)]
            return Vehicle(mass=900, inertia=(0.4, 1.3, 1.5), points=feet)
        def start(self):
            self.position, self.velocity = (0, 0, 0.9), (4, 1, 0)
            self.rotation = attitude(roll=math.radians(4), pitch=math.radians(6))
    """
    ours = ran(scene_of(tmp_path, "RigidBody", body), 5)
    points = ours.scene.origin.maker.vehicle(ours.params).points
    theirs = ran(
        "touchdown", 5, vehicle="custom", points=points, mass=900, velocity=(4, 1, 0), roll=4, pitch=6
    )
    assert xyz(ours) == approx(xyz(theirs), abs=0.01)
    assert ours.channels["speed"] < 1e-4


def test_a_hull_floats_as_the_splashdown_scenes_does(tmp_path):
    body = """
        def vehicle(self):
            hull = solid_hull("box", (4, 2, 1))
            return Vehicle(mass=3000, inertia=(0.5, 1.4, 1.6), hull=hull, linear_drag=2000, angular_drag=5000)
        def start(self):
            self.position, self.omega = (0, 0, 2), (0, 0.5, 1)
            self.rotation = attitude(roll=math.radians(40))
    """
    ours = ran(scene_of(tmp_path, "RigidBody", body), 10)
    start = {"height": 2, "tilt": 40, "spin": np.degrees([0, 0.5, 1])}
    theirs = ran("splashdown", 10, hull="box", mass=3000, inertia=(0.5, 1.4, 1.6), **start)
    assert xyz(ours) == approx(xyz(theirs), abs=1e-3)
    assert ours.history["tilt"] == approx(theirs.history["tilt"], abs=0.05)


def test_drag_gives_the_terminal_speed_and_an_offset_push_turns_the_body(tmp_path):
    body = """
        side = number(0)
        def vehicle(self):
            return Vehicle(mass=80, inertia=(1, 2, 3), drag_area=0.5)
        def forces(self, rate):
            self.push(self.to_world((0, self.side, 0)), at=(2, 0, 0))
    """
    path = scene_of(tmp_path, "RigidBody", body)
    assert ran(path, 60).channels["vz"] == approx(-math.sqrt(2 * 80 * 9.81 / (1.225 * 0.5)), rel=1e-6)
    assert ran(path, 1, side=30).channels["omega_z"] == approx(math.degrees(2 * 30 / (80 * 3)))


def test_a_built_in_scenes_source_runs_as_a_users_file(tmp_path):
    for module in Path(missile.__file__).parent.glob("*.py"):
        source = module.read_text(encoding="utf-8").replace(f"{missile.__name__}.", "")
        written(tmp_path, source, module.name.replace("__init__", "rocket"))
    copy = tmp_path / "rocket.py"
    ours, theirs = ran(copy, 8), ran("missile", 8)
    assert (ours.scene.name, ours.scene.notes, event_names(ours)) == ("rocket", (), ["hit"])
    assert whole_history(ours) == approx(whole_history(theirs), abs=1e-7)


@pytest.mark.parametrize("source", [PENDULUM, LANDER])
def test_a_users_run_rewinds_and_replays_to_the_bit(source):
    random, sim = np.random.default_rng(1), Simulation(source, history_cap=0)
    live = [param for param in sim.scene.params if param.live]
    for _ in range(40):
        sim.step(int(random.integers(0, 150)))
        param = random.choice(live)
        sim.set(**{param.name: random.uniform(*param.slider)})
    sim.step(7)
    end, channels = sim.tick, sim.channels
    assert np.array_equal(whole_history(ran(sim.scenario, sim.time)), whole_history(sim))
    sim.seek(5.13)
    sim.step(end - 513)
    assert sim.channels == channels


def test_code_that_cannot_be_compiled_gives_the_same_answer_with_a_note(tmp_path):
    path = spring_with(tmp_path, "import fractions\nrate.x *= float(fractions.Fraction(1))")
    with pytest.warns(UserWarning, match="plain Python"):
        sim = ran(path, 3)
    assert sim.history["x"] == approx(np.cos(2 * sim.history["time"]), abs=1e-7)
