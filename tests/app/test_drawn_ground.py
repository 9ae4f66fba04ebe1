"""The ground in the picture, read back from the depth buffer, against the ground that bears the wheels."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from kinelab.app.frames.camera import aimed_camera
from kinelab.app.frames.frame import frame_of
from kinelab.app.frames.run import Run
from kinelab.app.render import props
from kinelab.app.render.graphics import Canvas
from kinelab.app.render.headless import with_renderer
from kinelab.app.render.quality import QUALITIES
from kinelab.app.views import view_of
from kinelab.app.views.touchdown import body_origin
from kinelab.physics import Simulation
from kinelab.physics.scenes.touchdown.roads import surface_of
from kinelab.physics.scenes.touchdown.vehicle import touchdown_points

SIZE = (240, 160)
ROADS = {
    "ridges": {"bump_height": 0.25},
    "sine": {"road": "sine", "bump_height": 0.08, "bump_spacing": 3, "bump_skew": 20, "slope": 5},
    "step": {"road": "step", "bump_height": 0.12, "bump_skew": -30, "road_start": 3},
    "rough": {"road": "rough", "road_class": "d"},
    "profile": {"road": "profile", "road_start": 2},
    "terrain": {"road": "terrain", "terrain_size": 60, "terrain_height": 2},
}


@pytest.fixture(scope="module", params=ROADS)
def drive(request, tmp_path_factory):
    folder, changes = tmp_path_factory.mktemp("road"), dict(ROADS[request.param])
    if request.param == "profile":
        changes["profile_file"] = folder / "hump.csv"
        changes["profile_file"].write_text("distance (m),height (m)\n0,0\n1.5,0.15\n3,0.15\n4.5,0\n")
    if request.param == "terrain":
        y, x = np.mgrid[:64, :64]
        changes["terrain_file"] = folder / "hills.png"
        levels = 32767 * (1 + np.sin(x / 3.1) * np.cos(y / 4.3))
        Image.fromarray(levels.astype(np.uint16)).save(changes["terrain_file"])
    sim = Simulation("touchdown", start="at_rest", cruise_speed=2, **changes)
    sim.advance(1.5)
    return sim


def bare_frame(sim, **aim):
    view = view_of(sim.scene)
    camera = aimed_camera(view, sim.scenario.view, pytest.fail, None, **aim)
    frame = frame_of(view, Run.of(sim).moment(sim.tick), camera, frozenset(), SIZE[0] / SIZE[1])
    frame.picture.shapes.clear()
    return frame


def drawn(picture, eye, quality):
    """Each pixel's place in the ground's axes, and its brightness. The sky's place is not a number."""

    def read(renderer):
        canvas = Canvas(renderer.graphics, SIZE, 0)
        renderer.draw(canvas, (0, 0, *SIZE), picture, eye, QUALITIES[quality], 1.0)
        return canvas.scene.read(components=1, attachment=-1, dtype="f4"), canvas.scene.read()

    depth, colours = with_renderer(read)
    depth = np.frombuffer(depth, np.float32).astype(float)
    across, up = (axis.ravel() for axis in np.meshgrid(*((np.arange(n) + 0.5) / n * 2 - 1 for n in SIZE)))
    clip = np.column_stack([across, up, np.where(depth < 1, 2 * depth - 1, np.nan), np.ones_like(up)])
    offsets = clip @ np.linalg.inv(eye.clip_from_offset())
    places = (offsets[:, :3] / offsets[:, 3:] + eye.position) @ picture.world.ground_axes
    return places, np.frombuffer(colours, np.uint8).reshape(-1, 3).mean(axis=1)


@pytest.mark.parametrize(("quality", "share"), [("low", 0.06), ("high", 0.02)])
def test_round_the_car_the_drawn_heights_are_the_felt_ones(drive, quality, share):
    frame, road = bare_frame(drive, elevation=50), surface_of(drive.cursor.values)
    places, _ = drawn(frame.picture, frame.eye, quality)
    assert np.isfinite(places).all(), "the ground has a crack"
    centre = frame.picture.subject @ frame.picture.world.ground_axes
    x, y, z = places[np.abs(places - centre)[:, :2].max(axis=1) < 1.6].T
    felt = road.heights(x, y)
    wrong = np.abs(z - felt)
    if drive.cursor.values["road"] == "step":  # its face has every height
        wrong = wrong[road.heights(x - 0.006, y) == road.heights(x + 0.006, y)]
    assert len(wrong) > 2000 and np.ptp(felt) > 0.02
    assert wrong.max() < share * np.ptp(felt)


def test_each_wheels_depth_is_measured_from_the_drawn_ground(drive):
    """This leans on the channels alone, and not on the sampler that both sides share."""
    frame = bare_frame(drive)
    moment, axes = frame.moment, frame.picture.world.ground_axes
    for number in (1, 4):
        point = touchdown_points(drive.cursor.values)[number - 1]
        place = body_origin(moment) + moment.rotation() @ point.position
        above = frame.eye._replace(position=place + 3 * axes[:, 2], axes=axes.T, tangents=(0.003, 0.002))
        places, _ = drawn(frame.picture, above, "high")
        slopes = np.linalg.lstsq(places[:, :2] - places[:, :2].mean(axis=0), places[:, 2])[0]
        depth = (places[:, 2].mean() - place @ axes[:, 2]) / np.hypot(1, np.hypot(*slopes))
        assert moment.now[f"depth_{number}"] == pytest.approx(depth, abs=0.002)


def test_the_shape_can_be_seen_from_straight_above(drive):
    """From there it bends no line, so the shading alone must show it."""
    frame = bare_frame(drive, elevation=89, zoom=1.5)
    level = replace(frame.picture, world=replace(frame.picture.world, relief=None))
    shaped, plain = (drawn(picture, frame.eye, "low")[1] for picture in (frame.picture, level))
    change = (shaped / plain).reshape(SIZE[1] // 4, 4, SIZE[0] // 4, 4)
    spread = np.ptp(np.percentile(np.median(change, axis=(1, 3)), (2, 98)))
    assert spread > 0.25


def test_from_afar_the_ground_has_no_crack(drive):
    frame = bare_frame(drive, elevation=35, zoom=40)
    assert np.isfinite(drawn(frame.picture, frame.eye, "low")[0]).all()


@pytest.mark.parametrize(("azimuth", "elevation"), [(-58, 13), (5, 4), (170, 30), (80, 85)])
def test_no_prop_that_is_left_out_would_have_shown(azimuth, elevation, monkeypatch):
    frame = bare_frame(Simulation("touchdown"), azimuth=azimuth, elevation=elevation, zoom=12)
    some = drawn(frame.picture, frame.eye, "low")[1]
    monkeypatch.setattr(props.Block, "in_view", lambda block, *_: (0, len(block.indices)))
    assert np.array_equal(drawn(frame.picture, frame.eye, "low")[1], some)
    monkeypatch.setattr(props.Block, "in_view", lambda *_: (0, 0))
    assert not np.array_equal(drawn(frame.picture, frame.eye, "low")[1], some)
