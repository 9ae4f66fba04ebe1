"""Each scene against its stored picture, on Mesa's software renderer."""

import numpy as np
import pytest
from app_support import difference, kinelab
from gallery import SHOTS, SIZE, STORED
from PIL import Image, ImageFilter

from kinelab.app import picture
from kinelab.app.render.headless import with_renderer
from kinelab.physics import SCENE_NAMES, Simulation


def shot(path, *words, size=SIZE):
    assert kinelab("shot", *words, "--size", size, "-o", path).code == 0
    return Image.open(path).convert("RGB")


@pytest.mark.parametrize("scene", SCENE_NAMES)
def test_the_scene_looks_as_stored(scene, tmp_path):
    pictures = shot(tmp_path / "now.png", *SHOTS[scene]), Image.open(STORED / f"{scene}.png").convert("RGB")
    # Versions of Mesa differ along edges and in filtering; a blur keeps all but that.
    now, stored = (np.asarray(picture.filter(ImageFilter.BoxBlur(2)), float) for picture in pictures)
    errors = np.abs(now - stored).max(axis=2)
    assert errors.mean() < 2.5 and (errors > 30).mean() < 0.001


def test_nothing_jitters_50_km_from_the_origin(tmp_path):
    """The cube slides 48 km, which is a whole number of repeats of the proving ground."""
    words = (
        "touchdown",
        "--set",
        "vehicle=cube",
        "--set",
        "friction_scale=0",
        "--set",
        "velocity=1000,0,0",
        "--at",
    )
    below_the_boards = (0, 170, 800, 450)
    near, far = shot(tmp_path / "near.png", *words, 4.7), shot(tmp_path / "far.png", *words, 52.7)
    assert difference(near.crop(below_the_boards), far.crop(below_the_boards)) < 0.2


def test_a_large_picture_is_the_small_one_with_more_pixels(tmp_path):
    small = shot(tmp_path / "small.png", "touchdown", "--panels", size="1280x720")
    large = shot(tmp_path / "large.png", "touchdown", "--panels", size="2560x1440")
    assert difference(large.reduce(8), small.reduce(4)) < 2.5


def test_a_mesh_that_is_no_longer_drawn_leaves_the_card_and_comes_back_the_same():
    def held():
        return with_renderer(lambda renderer: set(renderer._meshes._loaded))

    first = picture(Simulation("missile"), size=(64, 36))
    missile = held()
    with_renderer(lambda renderer: [renderer._meshes.next_frame() for _ in range(31)])
    assert missile and all(mesh.patches for mesh in held())
    assert difference(first, picture(Simulation("missile"), size=(64, 36))) == 0
