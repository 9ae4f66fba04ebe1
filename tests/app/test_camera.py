"""The camera is steady, never flips and stays above the ground."""

import numpy as np
import pytest
from app_support import lab_with

from kinelab.app.session.composing import compose
from kinelab.physics import SCENE_NAMES, Scenario


def frame_at(lab, tick):
    return compose(lab, lab.snapshot.run.moment(tick), 1.5)


@pytest.mark.parametrize("scene", SCENE_NAMES)
def test_uneven_frames_see_what_even_ones_see(scene):
    with lab_with(scene, forecast=False) as lab:
        lab.seek(4)
        lab.settle()
        for mode in ("orbit", "chase"):
            lab.tab.camera.set_mode(mode)
            eyes = []
            for frame_times in ([16] * 200, [16, 16, 16, 32] * 40):
                lab.tab.camera.advance(1)
                eyes.append({ms: frame_at(lab, ms / 10).eye.position for ms in np.cumsum(frame_times)})
            assert all(np.array_equal(eyes[0][ms], eye) for ms, eye in eyes[1].items())


def test_it_never_flips_or_goes_under_a_slope():
    with lab_with(Scenario("touchdown").with_params({"slope": 20}), forecast=False) as lab:
        for up in [25] * 10 + [-25] * 20:
            lab.tab.camera.orbit(40, up)
            frame = frame_at(lab, 0)
            assert frame.eye.axes[1][2] > 0
            assert frame.eye.position @ frame.picture.world.ground_axes[:, 2] > 0


@pytest.mark.parametrize("scene", ["missile", "dogfight"])
def test_the_wide_view_holds_vehicle_and_target(scene):
    with lab_with(scene, forecast=False) as lab:
        lab.seek(4)
        lab.settle()
        lab.tab.camera.set_mode("wide")
        for tick in range(0, 400, 50):
            frame = frame_at(lab, tick)
            for place in (frame.moment.point(), frame.moment.vector("target")):
                across, up, depth = frame.eye.project(place)
                assert depth > 0 and max(abs(across), abs(up)) < 1
