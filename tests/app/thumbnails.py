"""The pictures in the gallery of presets. scripts/update-pictures redraws them."""

from app_support import lab_with, renderer
from PIL import Image

from kinelab.app.render.graphics import Canvas
from kinelab.app.render.quality import BEST
from kinelab.app.session.composing import compose
from kinelab.app.ui.preset_gallery import THUMBNAIL
from kinelab.app.views.shapes import Outline

SIZE = (2 * THUMBNAIL[0], 2 * THUMBNAIL[1])
# The time in seconds that tells each from its neighbours; the camera, its azimuth, elevation and zoom.
VIEWS = {
    "splashdown": (8, "orbit", -60, 12, 0.9),
    "trick_drop": (1.0, "orbit", -20, 12, 0.9),
    "apollo_parachutes": (0, "orbit", -55, 9, 1.0),
    "apollo_tripped": (12, "orbit", 90, 12, 0.9),
    "boat_sea_state_4": (9, "orbit", -50, 10, 0.75),
    "measured_sphere": (0.3, "orbit", -60, 15, 0.9),
    "uprighting_bags": (20, "orbit", -60, 14, 0.9),
    "upside_down": (20, "orbit", -60, 14, 0.9),
    "missile": (0.8, "orbit", -60, 8, 0.6),
    "missile_burnout": (14, "orbit", -40, 8, 0.7),
    "missile_chase": (5, "wide", -60, 20, 0.9),
    "missile_chase_10hz": (7, "wide", -60, 20, 0.9),
    "missile_dodge": (3, "chase", 185, 10, 0.7),
    "missile_hit": (3.7, "chase", 200, 8, 0.6),
    "missile_orbit": (12, "wide", -60, 35, 0.7),
    "missile_race": (4, "wide", -10, 25, 0.8),
    "dogfight": (6, "chase", 195, 8, 0.7),
    "dogfight_breakaway": (6, "wide", -60, 25, 0.8),
    "dogfight_loose": (7, "chase", 215, 12, 0.7),
    "dogfight_tight": (9, "chase", 170, 5, 0.7),
    "dogfight_waypoints": (8, "wide", -30, 35, 0.8),
    "touchdown": (0, "orbit", -58, 10, 0.7),
    "bumpy_drive": (3, "orbit", -35, 12, 1.05),
    "car_equal_springs": (5, "orbit", -90, 4, 0.62),
    "car_moon": (0.3, "orbit", -58, 8, 0.72),
    "car_tuned": (5, "orbit", -30, 12, 0.66),
    "cube_rests": (1, "orbit", -58, 14, 0.9),
    "cube_sinks": (5, "orbit", -58, 14, 0.9),
    "kerb": (1.9, "orbit", -125, 14, 0.75),
    "rough_road": (3, "orbit", -115, 22, 0.95),
    "washboard": (3, "orbit", -75, 22, 1.25),
}


def draw_thumbnails(folder, names):
    """With no labels, which could not be read at this size."""
    for name in names:
        seconds, mode, *aim = VIEWS[name]
        with lab_with(name, None, forecast=mode != "orbit") as lab:
            lab.seek(seconds)
            lab.settle()
            camera = lab.tab.camera
            camera.set_mode(mode)
            camera.azimuth, camera.elevation, camera.zoom = aim
            camera.advance(60)
            frame = compose(lab, lab.snapshot.run.moment(lab.tick), SIZE[0] / SIZE[1])
        frame.picture.shapes = [shape for shape in frame.picture.shapes if not isinstance(shape, Outline)]
        large = (2 * SIZE[0], 2 * SIZE[1])
        with renderer().graphics.context:
            canvas = Canvas(renderer().graphics, large, BEST.samples)
            renderer().draw(canvas, (0, 0, *large), frame.picture, frame.eye, BEST, 3.0)
            canvas.resolve()
            image = canvas.image().resize(SIZE, Image.Resampling.LANCZOS)
        image.save(folder / f"{name}.jpg", quality=80, optimize=True)
