"""A user's model in a vehicle's place: its textures, its size, and its way through the window and files."""

from dataclasses import replace

import numpy as np
import pytest
from app_support import kinelab, panels_with, refusal
from textured_samples import QUARTERS, gltf_square, orbiter_square

from kinelab.app import picture
from kinelab.app.frames.camera import Camera
from kinelab.app.frames.frame import frame_of
from kinelab.app.frames.run import Run
from kinelab.app.session import documents
from kinelab.app.views import view_of
from kinelab.app.views.appearances import dressed
from kinelab.app.views.shapes import Solid
from kinelab.physics import SCENE_NAMES, Appearance, Simulation
from kinelab.physics.formats.sources import open_source


def vehicle_corners(sim, appearance=None):
    view = dressed(view_of(sim.scene), {"vehicle": appearance} if appearance else {})
    camera = Camera(view)
    camera.set_mode("orbit")
    frame = frame_of(view, Run.of(sim).moment(sim.tick), camera, frozenset(), 1.5)
    solids = [s for s in frame.picture.shapes if isinstance(s, Solid) and s.role == "vehicle"]
    world = np.vstack([s.mesh.vertices[:, :3] @ s.axes.T + s.position for s in solids])
    return (world - frame.moment.point()) @ frame.moment.rotation()


@pytest.mark.parametrize("kept", ["embedded", "beside", "glb", "msh", "msh as a parameter"])
def test_a_texture_is_drawn_the_right_way_round(kept, tmp_path):
    path = orbiter_square(tmp_path) if "msh" in kept else gltf_square(tmp_path, kept)
    spring = {"stiffness": 1e4, "damping": 1e3, "mu": 1, "mu_lng": 1}
    points = [{"position": (x, y, -1), **spring} for x, y in ((1, 0), (-1, 1), (-1, -1))]
    own = {"mesh_file": path} if "parameter" in kept else {}
    sim = Simulation("touchdown", vehicle="custom", points=points, height=3, pitch=0, **own)
    model = None if own else Appearance(path, scale=1)
    image = np.asarray(picture(sim, size=(96, 96), camera="front", zoom=0.5, overlays=[], model=model), float)
    seen = image[[24, 60]][:, [24, 72]]
    assert (seen > 0.6 * seen.max(axis=2, keepdims=True)).tolist() == (np.array(QUARTERS) > 0).tolist()


@pytest.mark.parametrize("scene", SCENE_NAMES)
def test_a_model_is_fitted_to_the_vehicle_or_has_its_own_size(scene, tmp_path):
    sim, path = Simulation(scene), gltf_square(tmp_path)
    own, fitted = vehicle_corners(sim), vehicle_corners(sim, Appearance(path))
    assert len(fitted) == 4 and np.ptp(fitted, axis=0) == pytest.approx(
        np.ptp(own, axis=0).max() * np.array([0, 1, 1]), abs=1e-4
    )
    sized = vehicle_corners(sim, Appearance(path, 3, "y", "-x", (1, 2, 3)))
    assert np.array([sized.min(axis=0), sized.max(axis=0)]) == pytest.approx(
        np.array([[-2, 2, 0], [4, 2, 6]])
    )


def test_a_model_is_chosen_in_the_window_while_the_run_goes_on(tmp_path):
    path = gltf_square(tmp_path)
    with panels_with("missile", forecast=False) as panels:
        lab = panels.lab
        lab.seek(1)
        panels.frames()
        revision = lab.snapshot.revision
        panels.click("model")
        panels.click("Choose a file…")
        panels.type(path)
        panels.finish()
        panels.click("model")
        panels.click("Its own size")
        panels.enter("scale:value", 2.5)
        assert (lab.tick, lab.snapshot.revision) == (100, revision) and lab.tab.draft.unsaved
        assert lab.scenario().appearance == {"vehicle": Appearance(path, 2.5)}
        assert any(isinstance(s, Solid) and s.mesh.patches for s in panels.layout.frame.picture.shapes)

        saved = lab.scenario()
        path.unlink()
        lab.open(documents.prepared(replace(saved, time=0.5)))
        panels.finish()
        assert "shown without its model" in panels.notices and lab.scenario().appearance == saved.appearance


def test_a_screenshot_carries_its_model_and_camera_and_spares_the_textures(tmp_path):
    path, shot = gltf_square(tmp_path, "beside"), tmp_path / "shot.png"
    words = ("shot", "dogfight", "--size", "64x36", "--camera", "top", "--model", path, "--model-up=-y")
    assert kinelab(*words, "--target-model", path, "-o", shot).code == 0
    saved = open_source(shot)
    assert saved.appearance == {"vehicle": Appearance(path, up="-y"), "target": Appearance(path)}
    assert saved.view["camera"] == "top"
    assert "also an input" in refusal(*words, "-o", tmp_path / "my skins" / "skin.png")
    assert "no target" in refusal("shot", "touchdown", "--target-model", path, "-o", shot)
    path.unlink()
    assert "cannot be read" in refusal(*words, "-o", shot)
    again = kinelab("shot", shot, "--size", "64x36", "-o", tmp_path / "again.png")
    assert (
        "without its model" in again.err
        and open_source(tmp_path / "again.png").appearance == saved.appearance
    )
