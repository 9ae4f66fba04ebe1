"""Real water as it is drawn: the very sea that is simulated, and what a landing throws up."""

import numpy as np
import pytest
from pytest import approx

from kinelab.app.frames.camera import Camera
from kinelab.app.frames.frame import frame_of
from kinelab.app.frames.run import Run
from kinelab.app.render.graphics import Canvas
from kinelab.app.render.headless import with_renderer
from kinelab.app.render.quality import QUALITIES
from kinelab.app.views.shapes import Arrow, Solid
from kinelab.app.views.splashdown import VIEW
from kinelab.app.views.water import Spray
from kinelab.physics import Simulation

STORM = {"sea": "jonswap", "wave_height": 6, "wave_period": 10, "wind": 20}
AFLOAT = {"parachutes": 0, "height": 0.5, "tilt": 0}


def apollo(seconds, **params):
    sim = Simulation("apollo_parachutes", **params)
    sim.advance(seconds)
    return sim


def frame(sim, tick=None, overlays=(), **aim):
    camera = Camera(VIEW)
    camera.restore(aim)
    moment = Run.of(sim).moment(sim.tick if tick is None else tick)
    return frame_of(VIEW, moment, camera, frozenset(overlays), 1.0)


def shapes(sim, kind, **options):
    return [shape for shape in frame(sim, **options).picture.shapes if isinstance(shape, kind)]


def test_the_drawn_surface_is_the_simulated_one_through_live_changes_and_rewinds():
    def check():
        run = Run.of(sim)
        moments = [run.moment(tick) for tick in range(0, sim.recording.ticks, 23)]
        drawn = [VIEW.water(moment).height(moment.now["x"], moment.now["y"]) for moment in moments]
        assert drawn == approx([moment.now["wave_z"] for moment in moments], abs=1e-4)
        assert np.ptp(drawn) > 0.3

    sim = apollo(1, **AFLOAT)
    for changes in (
        {"wave_height": 2},
        {"wave_period": 8},
        {"wind": 9},
        {"sea": "regular"},
        {"sea_state": "3"},
    ):
        sim.set(**changes)  # each while the last is still easing in
        sim.advance(1.5)
        check()
    sim.advance(8)
    sim.seek(3)
    check()
    sim.set(wave_direction=20)
    check()
    sim.set(wave_height=1.5)  # a second change at the same tick
    sim.advance(10)
    check()


@pytest.mark.parametrize(
    ("quality", "camera", "allowed"), [("high", "orbit", 0.02), ("low", "orbit", 0.06), ("low", "top", 0.02)]
)
def test_the_renderer_puts_the_surface_where_the_physics_has_it(quality, camera, allowed):
    """The places that the sea's pixels show, round the hull of a storm whose waves are 6 m high."""
    seen = frame(apollo(7, **STORM, **AFLOAT), camera=camera, elevation=30)

    def ranges(renderer):
        canvas = Canvas(renderer.graphics, (80, 80), 0)
        renderer.draw(canvas, (0, 0, 80, 80), seen.picture, seen.eye, QUALITIES[quality], 1.0)
        return np.frombuffer(renderer._sea._small.color_attachments[1].read(), np.float32).reshape(40, 40)

    found, middles = with_renderer(ranges), (np.arange(40) + 0.5) / 20 - 1
    x, y, z = np.transpose(
        [
            seen.eye.place(middles[i], middles[j], found[j, i])
            for i in range(0, 40, 3)
            for j in range(8, 24, 3)
        ]
    )
    assert z == approx(seen.picture.world.water.height(x, y), abs=allowed)
    assert np.ptp(z) > 0.3


@pytest.mark.parametrize("height", [120, 121, 123])
def test_the_horizon_is_an_even_fade_wherever_it_crosses_a_pixel(height):
    seen, quality = frame(apollo(3.5)), QUALITIES["high"]
    seen.picture.shapes.clear()

    def reds(renderer):
        canvas = Canvas(renderer.graphics, (120, height), quality.samples)
        renderer.draw(canvas, (0, 0, 120, height), seen.picture, seen.eye, quality, 1.0)
        canvas.resolve()
        return np.asarray(canvas.image(), int)[..., 0]

    ahead = seen.eye.position - 1e6 * seen.eye.axes[2] * (1, 1, 0)
    row = int(height * (1 - seen.eye.project(ahead)[1]) / 2)
    band = with_renderer(reds)[row - 1 : row + 2]
    assert np.diff(band, axis=0).max() < 6 and np.abs(np.diff(band, axis=1)).max() < 8
    assert (band[0] - band[-1]).min() > 30


def test_a_low_camera_glides_over_a_storms_waves():
    sim = apollo(30, **STORM, **AFLOAT)
    frames = [frame(sim, tick, elevation=-5, zoom=2) for tick in range(0, 3000, 20)]
    eyes = np.array([seen.eye.position for seen in frames])
    surface = [seen.picture.world.water.height(*seen.eye.position[:2]) for seen in frames]
    assert (eyes[:, 2] - surface).min() > 0.5
    assert np.abs(np.diff(eyes[:, 2], 2)).max() / 0.2**2 < 15  # m/s²


def test_the_crown_grows_with_the_impact_and_dies_away():
    def tallest(speed, seconds):
        sim = apollo(
            seconds, wave_height=0, wind=0, parachutes=0, tilt=0, height=1.05, velocity=(0, 0, -speed)
        )
        return max((sheet.places[..., 2].max() for sheet in shapes(sim, Spray)), default=0)

    assert 0 < tallest(3, 0.4) < 0.6 * tallest(6, 0.4) < 0.5 * tallest(12, 0.4)
    assert tallest(6, 5) == 0


def test_the_canopies_are_framed_then_drift_off_and_lie_on_the_waves_and_sink():
    sim = apollo(60)

    def cloth(tick):
        solids = shapes(sim, Solid, tick=tick)[1:]
        return np.array([solid.mesh.vertices[:, :3] @ solid.axes.T + solid.position for solid in solids])

    eye = frame(sim, 0).eye
    assert len(cloth(0)) == 3
    assert max(np.abs(eye.project(place)[:2]).max() for place in cloth(0).reshape(-1, 3)[::20]) < 1
    down = int(np.argmax(sim.history["canopy_z"] <= 0)) + 50
    x, y, z = cloth(down).reshape(-1, 3).T
    assert z == approx(frame(sim, down).picture.world.water.height(x, y), abs=0.6)
    assert np.hypot(x.mean() - sim.history["x"][down], y.mean() - sim.history["y"][down]) > 20
    assert cloth(6000).size == 0


def test_the_arrows_add_up_to_the_force_on_the_hull():
    sim = apollo(6, **STORM, cut_delay=5)
    arrows = np.array([arrow.end - arrow.start for arrow in shapes(sim, Arrow, overlays=["forces"])])
    per_metre = sim.channels["weight"] / -arrows[0, 2]
    total = [sim.channels[f"force_{axis}"] for axis in "xyz"]
    assert arrows.sum(axis=0) * per_metre == approx(total, abs=0.06 * sim.channels["weight"])


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({}, "Rides the waves upright"),
        ({"tilt": 150}, "Rides the waves inverted"),
        ({"mass": 30000}, "Sinks"),
    ],
)
def test_the_outlook_is_true_in_waves(params, words):
    sim = apollo(25, **AFLOAT | params)
    assert VIEW.outlook(Run.of(sim).moment(sim.tick)) == words
