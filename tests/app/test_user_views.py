"""What a user's scene looks like, and what a mistake in its view says."""

import math
import subprocess
import sys

import numpy as np
import pytest
from app_support import kinelab
from scene_samples import LANDER, NEXT_LINE, PENDULUM, SPRING, scene_of, spring_with, written

from kinelab.app import picture
from kinelab.app.frames.camera import Camera
from kinelab.app.frames.frame import frame_of
from kinelab.app.frames.run import Run
from kinelab.app.ui.actions import ACTIONS
from kinelab.app.views import view_of
from kinelab.app.views.keys import WINDOWS_OWN, controls_from
from kinelab.app.views.shapes import Banner, Marker, Puffs, Ribbon, Solid
from kinelab.physics import InputError, SceneError, Simulation


def frame_at(sim, seconds):
    sim.seek(seconds)
    view = view_of(sim.scene)
    return frame_of(view, Run.of(sim).moment(sim.tick), Camera(view), view.usual_overlays, 16 / 9)


def shapes_of(frame, kind):
    return [shape for shape in frame.picture.shapes if isinstance(shape, kind)]


def in_sight(frame, place):
    across, up, depth = frame.eye.project(place)
    return depth > 0 and max(abs(across), abs(up)) < 1


def test_a_scene_with_a_view_loads_no_graphics_and_the_pendulum_is_short():
    heavy = "{'moderngl', 'pyglet', 'imgui_bundle', 'PIL', 'pyrr', 'trimesh', 'matplotlib'}"
    code = f"import sys, kinelab.app.kit; print(*{heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
    assert len(PENDULUM.read_text("utf-8").splitlines()) < 30


@pytest.mark.parametrize(("length", "start"), [(1, 60), (3, 175), (0.1, -20)])
def test_the_bob_is_where_its_angle_says_and_stays_in_sight_above_the_floor(length, start):
    sim = Simulation(PENDULUM, length=length, start_angle=start)
    for seconds in np.arange(0, 6, 0.37):
        frame = frame_at(sim, seconds)
        bob, angle = shapes_of(frame, Solid)[-1].position, math.radians(sim.channels["angle"])
        assert bob - (0, 0, frame.lift) == pytest.approx(
            [length * math.sin(angle), 0, -length * math.cos(angle)]
        )
        assert shapes_of(frame, Ribbon)[0].points[-1] == pytest.approx(bob)
        assert in_sight(frame, bob) and bob[2] > 0.09


def test_the_camera_stands_still_while_the_pendulum_swings():
    sim = Simulation(PENDULUM)
    eyes = [frame_at(sim, seconds).eye.position for seconds in np.arange(0, 40, 1.3)]
    assert np.ptp(eyes, axis=0).max() < 0.02


def test_the_lander_stands_on_its_pads_and_shows_its_flame():
    sim = Simulation(LANDER, start_height=2.5)
    frame = frame_at(sim, 8)
    assert frame.lift == 0 and "Landed" in shapes_of(frame, Banner)[0].text
    assert sorted(solid.position[2] for solid in shapes_of(frame, Solid))[:4] == [0] * 4
    sim.set(throttle=1)
    assert not shapes_of(frame, Puffs)
    nozzle = shapes_of(frame_at(sim, 9), Puffs)[0].centres[0]
    assert nozzle == pytest.approx([0, 0, sim.channels["z"] - 1.3], abs=1e-6)
    assert "Crashed" in shapes_of(frame_at(Simulation(LANDER), 30), Banner)[0].text


def test_a_shot_carries_its_run_and_a_video_is_recorded(tmp_path):
    shot, small = tmp_path / "shot.png", ("--size", "160x90")
    assert kinelab("shot", PENDULUM, "--set", "length=2", "-o", shot, *small).code == 0
    assert Simulation(shot, trust=True).params["length"] == 2
    words = ("video", shot, "--trust", "--duration", 0.1, "--fps", 20, "--panels", "--size", "640x400")
    assert kinelab(*words, "-o", tmp_path / "frames").code == 0
    assert len(list((tmp_path / "frames").iterdir())) == 2


def test_with_no_view_the_states_are_a_chart_whose_scales_are_true(tmp_path):
    sim = Simulation(written(tmp_path, SPRING))
    frame = frame_at(sim, 0.4)
    marks, point = shapes_of(frame, Marker), shapes_of(frame, Solid)[1].position
    for name, axis, pair in (("x", 0, marks[:2]), ("v", 2, marks[2:])):
        figures = [float(mark.label.split()[2]) for mark in pair]
        line = np.polyfit([mark.position[axis] for mark in pair], figures, 1)
        assert pair[0].label.startswith(name) and np.polyval(line, point[axis]) == pytest.approx(
            sim.channels[name]
        )
    assert "<img" in sim._repr_html_()


def test_with_no_view_a_body_is_its_hull_on_the_sea(tmp_path):
    body = (
        "def vehicle(self): return Vehicle(mass=500, inertia=(1, 1, 1), hull=solid_hull('box', (2, 1, 0.5)))"
    )
    frame = frame_at(Simulation(scene_of(tmp_path, "RigidBody", body)), 1)
    (hull,) = shapes_of(frame, Solid)
    assert frame.picture.world.surface == "sea" and in_sight(frame, hull.position)
    assert np.ptp(hull.mesh.vertices[:, :3], axis=0) == pytest.approx([2, 1, 0.5])


def test_each_mistake_in_a_view_has_its_line(tmp_path):
    (tmp_path / "one.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    good = (
        "mesh('one.obj'), cone(O, O, 1), spring(O, O, 1), arrow(O, O), flame(O, O), label(O, 1), focus(O, 1)"
    )
    mistakes = {
        "sphere((0, 0), 1)": "centre must be three finite numbers",
        "sphere((0, 0, math.nan), 1)": "finite",
        "rod(O, O, -1)": "radius must be",
        "box(O, (1, 1, 1), 'rde')": "did you mean 'red'",
        "box(O, (1, 1, 1), (255, 0, 0))": "from 0 to 1",
        "box(O, (1, 1, 1), rotation=0.3)": "attitude",
        "line([O])": "two places",
        "trail(O)": "with no brackets",
        "on_body()": "needs a RigidBody",
        "mesh('missing.obj')": "missing.obj",
        "(1, 2, 3)": "1 is none",
        "[sphere(O, 1)] * 2001": "2,000 shapes",
        "[][0]": "IndexError",
        "self.nothing": "AttributeError",
    }
    lines = [
        f"    if self.stiffness == {case}: yield {code}" for case, code in enumerate([*mistakes, good], 10)
    ]
    view = "\n".join(["def view(self):", *lines, "    yield sphere(O, 1)"])
    path = spring_with(tmp_path, view, indent=4)
    path.write_text(path.read_text("utf-8") + "from kinelab.app.kit import *\nO = (0, 0, 0)\n", "utf-8")
    for index, words in enumerate(mistakes.values()):
        with pytest.raises(SceneError, match=words) as caught:
            frame_at(Simulation(path, stiffness=10 + index), 0)
        assert (caught.value.path, caught.value.line) == (path.resolve(), NEXT_LINE + 1 + index)
    assert picture(Simulation(path, stiffness=10 + len(mistakes)), size=(160, 90)).size == (160, 90)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"throtle": "W"}, "did you mean 'throttle'"),
        ({"throttle": "R"}, "the window uses R"),
        ({"throttle": "space"}, "one letter"),
        ({"start_fuel": "W"}, "live number"),
        (["W"], "write keys as"),
    ],
)
def test_keys_that_cannot_work_are_refused(keys, words):
    with pytest.raises(InputError, match=words):
        controls_from(keys, Simulation(LANDER).scene.params)


def test_the_letters_kept_for_the_window_are_those_that_it_uses():
    used = {key for action in ACTIONS.values() for key in action.keys if len(key) == 1 and key.isalpha()}
    assert used == set(WINDOWS_OWN)
