"""One picture, described: a moment, the eye that sees it, and the shapes to draw."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kinelab.app.frames.camera import Camera, Eye
from kinelab.app.frames.section import section
from kinelab.app.views.shapes import Legend, Picture, Shape, moved
from kinelab.app.views.view import Moment, View, Viewpoint


class Frame(NamedTuple):
    moment: Moment
    eye: Eye
    viewpoint: Viewpoint
    picture: Picture
    lift: float = 0.0  # the ground is drawn at z = 0, so over a lower floor everything is raised by this

    def add(self, shapes: Iterable[Shape]) -> None:
        raised = (moved(shape, np.array([0, 0, self.lift])) for shape in shapes)
        self.picture.shapes += raised if self.lift else shapes


def speed_note(speed: float) -> list[Shape]:
    """So that a video which is not in real time is never taken for it."""
    return (
        [] if speed == 1 else [Legend(f"{'Slow motion' if speed < 1 else 'Sped up'}, {speed:.3g}× real time")]
    )


def frame_of(view: View, moment: Moment, camera: Camera, overlays: frozenset[str], aspect: float) -> Frame:
    framing, world = view.framing(moment), view.world(moment.values)
    if water := view.water(moment):
        world = replace(world, water=water)
    lift = np.array([0, 0, -framing.floor])
    framing = framing._replace(focus=framing.focus + lift)
    eye = camera.eye(framing, world, aspect)
    viewpoint = Viewpoint(eye.position - lift, overlays, camera.mode)
    picture = Picture(world, moment.time, [], framing.focus, framing.radius)
    picture.backdrop = section(picture, eye) if eye.level else []
    frame = Frame(moment, eye, viewpoint, picture, -framing.floor)
    frame.add(view.shapes(moment, viewpoint))
    return frame
