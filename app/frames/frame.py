"""One picture, described: a moment, the eye that sees it, and the shapes to draw."""

from typing import NamedTuple

from kinelab.app.frames.camera import Camera, Eye
from kinelab.app.views.shapes import Picture
from kinelab.app.views.view import Moment, View, Viewpoint


class Frame(NamedTuple):
    moment: Moment
    eye: Eye
    viewpoint: Viewpoint
    picture: Picture


def frame_of(view: View, moment: Moment, camera: Camera, overlays: frozenset[str], aspect: float) -> Frame:
    framing, world = view.framing(moment), view.world(moment.values)
    eye = camera.eye(framing, world, aspect)
    viewpoint = Viewpoint(eye.position, overlays, camera.mode)
    shapes = list(view.shapes(moment, viewpoint))
    return Frame(moment, eye, viewpoint, Picture(world, moment.time, shapes, framing.focus, framing.radius))
