"""Cameras without perspective, labels, ghosts and slow motion."""

import itertools
import math

import numpy as np
import pytest
from app_support import lab_with, panels_with, renderer
from PIL import Image

from kinelab.app import video
from kinelab.app.frames.annotations import draw_annotations
from kinelab.app.frames.painter import Box
from kinelab.app.output.image_painter import ImagePainter
from kinelab.app.render.graphics import Canvas
from kinelab.app.render.quality import QUALITIES
from kinelab.app.session.composing import compose
from kinelab.app.views.shapes import BLACK, BLUE, Legend, Marker, Outline, Ribbon, Solid
from kinelab.app.wording.labels import label_for, with_unit
from kinelab.physics import Scenario, Simulation

SIZE = (640, 400)


def frame_at(lab, seconds, camera=""):
    lab.seek(seconds)
    lab.settle()
    if camera:
        lab.tab.camera.set_mode(camera)
    return compose(lab, lab.snapshot.run.moment(lab.tick), SIZE[0] / SIZE[1])


def drawn(frame, *kinds):
    """With shapes of those kinds alone, and no shadow on the ground."""
    shapes, subject = frame.picture.shapes, frame.picture.subject
    frame.picture.shapes, frame.picture.subject = (
        [s for s in shapes if isinstance(s, kinds)],
        subject + np.array([0, 0, 1e4]),
    )
    with renderer().graphics.context:
        canvas = Canvas(renderer().graphics, SIZE, 0)
        renderer().draw(canvas, (0, 0, *SIZE), frame.picture, frame.eye, QUALITIES["medium"], 1.0)
        frame.picture.shapes, frame.picture.subject = shapes, subject
        return np.asarray(canvas.image())


def vehicle_pixels(frame):
    return (drawn(frame, Solid) != drawn(frame)).any(axis=2)


@pytest.mark.parametrize("camera", ["side", "top", "front"])
def test_without_perspective_a_cube_is_drawn_a_metre_square(camera):
    with lab_with(Scenario("touchdown", {"vehicle": "cube", "height": 2, "pitch": 0}), forecast=False) as lab:
        frame = frame_at(lab, 0, camera)
        rows, columns = np.nonzero(vehicle_pixels(frame))
        a_metre = SIZE[1] / 2 * (frame.eye.project(frame.eye.axes[1])[1] - frame.eye.project(np.zeros(3))[1])
        assert (np.ptp(rows) + 1, np.ptp(columns) + 1) == pytest.approx((a_metre, a_metre), abs=1)
        assert len(rows) == pytest.approx(a_metre**2, rel=0.02)


def test_a_key_gives_the_side_view_and_the_pull_takes_the_point_under_the_mouse():
    with panels_with("touchdown", forecast=False) as panels:
        lab = panels.lab
        panels.key("7")
        eye = panels.layout.frame.eye
        panels.hold("Ctrl")
        panels.point("view", 0.6, 0.48)
        panels.press(True)
        assert eye.project(np.array(lab.values["pull_target"]))[:2] == pytest.approx((0.2, 0.04), abs=0.005)
        assert lab.values["pull_point"][1] == pytest.approx(-0.64, abs=0.02)  # the near door
        panels.press(False)
        panels.hold("Ctrl", False)
        panels.key("7")
        assert lab.tab.camera.mode == "orbit"


@pytest.mark.parametrize(("source", "seconds"), [("bumpy_drive", 3), ("splashdown", 1.5), ("dogfight", 6)])
def test_labels_and_outlines_keep_off_the_vehicle(source, seconds):
    class Watching(ImagePainter):
        def box(self, box, colour, rounding=0.0):
            labels.extend([box] * (rounding == 4))

    with lab_with(source) as lab:
        lab.toggle_pin()
        for camera in ("", "side", "top"):
            frame, labels = frame_at(lab, seconds, camera), []
            draw_annotations(Watching(Image.new("RGB", SIZE), 1.0), frame, Box(0, 0, *SIZE))
            vehicle, taken = vehicle_pixels(frame), np.zeros(SIZE[::-1], int)
            for x, y, width, height in labels:
                taken[y : y + int(height), x : x + int(width)] += 1
            assert len(labels) >= 1 and taken.max() == 1 and not taken[vehicle].any()
            outlined = (drawn(frame, Solid, Outline) != drawn(frame, Solid)).any(axis=2)
            assert not outlined[vehicle].any() and (outlined.any() or source == "dogfight")


def test_a_lone_outline_is_drawn():
    with lab_with("boat_sea_state_4") as lab:
        frame = frame_at(lab, 20.27)
        assert sum(isinstance(shape, Outline) for shape in frame.picture.shapes) == 1
        assert (drawn(frame, Solid, Outline) != drawn(frame, Solid)).any(axis=2).sum() > 100


def test_a_forecast_miss_is_labelled_with_the_distance_that_the_run_then_gives():
    missing = Scenario("missile", {"max_steering": 20})
    sim = Simulation(missing)
    sim.advance(11)
    when = sim.history["time"][sim.history["distance"].argmin()]
    with lab_with(missing) as lab:
        lab.toggle_pin()
        shapes = frame_at(lab, 1).picture.shapes
        colour = lab.pins[0].colour
    label = f"Misses by {sim.outcomes['miss_distance']:.0f} m in {when - 1:.1f} s"
    assert [s.colour for s in shapes if isinstance(s, Marker) and s.label == label] == [(1, 1, 1, 1), colour]
    ends = [shape.points[-1].tolist() for shape in shapes if isinstance(shape, Ribbon) and shape.dashed]
    place, target = ([sim.channels[f"{part}{axis}"] for axis in "xyz"] for part in ("", "target_"))
    assert ends.count(place) == 2 and target in ends
    keys = [line.colour for line in shapes if isinstance(line, Legend) and line.colour]
    assert len(set(keys)) == len(keys)


def test_from_behind_the_rings_are_in_proportion_to_their_angles():
    with lab_with("dogfight", forecast=False) as lab:
        frame = frame_at(lab, 6)
    rings = [
        s.points
        for s in frame.picture.shapes
        if isinstance(s, Ribbon) and np.allclose(s.points[0], s.points[-1])
    ]
    widths = [np.ptp([frame.eye.project(place)[0] for place in ring]) for ring in rings]
    assert max(widths) / min(widths) == pytest.approx(1 / math.tan(math.radians(5)), rel=0.1)


def test_slow_motion_moves_in_every_frame_between_two_ticks(tmp_path):
    sim = Simulation("touchdown", vehicle="cube", height=50, velocity=(0, 0, -30))
    video(
        sim, tmp_path, start=0.1, duration=0.02, fps=25, speed=0.1, size=(64, 36), camera="side", overlays=[]
    )
    frames = [np.asarray(Image.open(path), float) for path in sorted(tmp_path.iterdir())]
    assert len(frames) == 5 and all(np.abs(a - b).max() > 5 for a, b in itertools.pairwise(frames))


def test_figures_read_as_they_are():
    assert (with_unit("6", "1/s"), with_unit("6", "m/s"), label_for("0.25×")) == ("6 per s", "6 m/s", "0.25×")


def test_a_video_with_the_panels_shows_no_menus_or_hints():
    with panels_with("touchdown", forecast=False) as panels:
        assert {"view", "camera"} <= panels.ui.landmarks.keys()
        panels.lab.filmed_at = 0.25
        panels.frames(1)
        assert not {"view", "camera"} & panels.ui.landmarks.keys()
        assert Legend("Slow motion, 0.25× real time") in panels.layout.frame.picture.shapes


@pytest.mark.parametrize("apart", [0, 4, 9, 15, 40])
def test_the_cg_and_the_cb_both_show_however_close_they_are(apart):
    with lab_with(Scenario("splashdown"), forecast=False) as lab:
        frame = frame_at(lab, 0)
    cg, cb = (frame.eye.place(2 * points / SIZE[0], 0, 10) for points in (0, apart))
    frame.picture.shapes = [Marker(cb, "", BLUE, "quartered"), Marker(cg, "", BLACK, "quartered")]
    image = Image.new("RGB", SIZE, "white")
    draw_annotations(ImagePainter(image, 1), frame, Box(0, 0, *SIZE))
    for tint in (BLUE, BLACK):
        assert (np.abs(np.asarray(image) / 255 - tint[:3]).max(axis=2) < 0.1).sum() > 40
