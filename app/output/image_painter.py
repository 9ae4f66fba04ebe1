"""Paints annotations on a Pillow image. Pillow smooths no edges, so each shape is drawn large and reduced."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from kinelab.app.frames.painter import Box, Point, font_folder
from kinelab.app.views.shapes import Colour
from kinelab.physics.core.compiler import Array

_FINENESS = 4  # samples across a pixel
_MOST_SAMPLES = 2**24  # for one shape; a long arrow in a large picture gets fewer to a pixel
_EM = 2048 / 2400  # Roboto's em, in the line heights that ImGui sizes a font by
_ASCENT = 1900 / 2400
_TURNS = np.linspace(0, 2 * math.pi, 48, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


class ImagePainter:
    def __init__(self, image: Image.Image, scale: float) -> None:
        """`scale` is the pixels in a point."""
        self._image, self._scale = image, scale

    def width_of(self, text: str, size: float) -> float:
        return math.ceil(self._font(size).getlength(text) / self._scale)

    def text(self, corner: Point, text: str, size: float, colour: Colour) -> None:
        left, top = (round(place * self._scale) for place in corner)
        baseline = left, top + math.ceil(size * _ASCENT * self._scale)
        ImageDraw.Draw(self._image, "RGBA").text(baseline, text, _levels(colour), self._font(size), "ls")

    def box(self, box: Box, colour: Colour, rounding: float = 0.0) -> None:
        left, right = box.x + rounding, box.x + box.width - rounding
        top, bottom = box.y + rounding, box.y + box.height - rounding
        centres = ((right, bottom), (left, bottom), (left, top), (right, top))
        quarters = (_CIRCLE.take(range(12 * n, 12 * n + 13), axis=0, mode="wrap") for n in range(4))
        corners = [np.add(centre, rounding * arc) for centre, arc in zip(centres, quarters, strict=True)]
        self._fill(np.vstack(corners), colour)

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        self._fill(np.add(centre, radius * _CIRCLE), colour)

    def ring(self, centre: Point, radius: float, colour: Colour, thickness: float) -> None:
        self._stroke(np.add(centre, radius * _CIRCLE), colour, thickness)

    def line(self, start: Point, end: Point, colour: Colour, thickness: float) -> None:
        ends = np.array([start, end])
        side = _normals(ends)[0] * thickness / 2
        self._fill(np.vstack([ends + side, ends[::-1] - side]), colour)

    def polygon(self, corners: Sequence[Point], colour: Colour) -> None:
        self._fill(np.array(corners), colour)

    def outline(self, corners: Sequence[Point], colour: Colour, thickness: float) -> None:
        self._stroke(np.array(corners), colour, thickness)

    def _font(self, size: float) -> ImageFont.FreeTypeFont:
        return _roboto(max(size * self._scale * _EM, 1.0))

    def _stroke(self, corners: Array, colour: Colour, thickness: float) -> None:
        after = _normals(corners)
        before = np.roll(after, 1, axis=0)
        mitres = (before + after) / (1 + (before * after).sum(axis=1, keepdims=True))
        self._fill(corners, colour, hole=corners - thickness * mitres)

    def _fill(self, corners: Array, colour: Colour, hole: Array | None = None) -> None:
        pixels = corners * self._scale
        low = np.maximum(np.floor(pixels.min(axis=0)), 0).astype(int)
        high = np.minimum(np.ceil(pixels.max(axis=0)), self._image.size).astype(int)
        width, height = (high - low).tolist()
        if min(width, height) < 1:
            return
        fineness = min(max(math.isqrt(_MOST_SAMPLES // (width * height)), 1), _FINENESS)
        mask = Image.new("L", (width * fineness, height * fineness))
        *tint, opacity = _levels(colour)
        for shape, level in ((corners, opacity), (hole, 0)):
            if shape is not None:
                samples = (shape * self._scale - low) * fineness
                ImageDraw.Draw(mask).polygon(samples.ravel().tolist(), level)
        self._image.paste(tuple(tint), tuple(low.tolist()), mask.reduce(fineness))


def _normals(corners: Array) -> Array:
    """Of the edge from each corner to the next, pointing out of a clockwise polygon."""
    edges = np.roll(corners, -1, axis=0) - corners
    lengths = np.maximum(np.linalg.norm(edges, axis=1, keepdims=True), 1e-9)
    return np.asarray(np.column_stack([edges[:, 1], -edges[:, 0]]) / lengths)


def _levels(colour: Colour) -> tuple[int, ...]:
    return tuple(round(255 * part) for part in colour)


@lru_cache(maxsize=8)
def _roboto(em: float) -> ImageFont.FreeTypeFont:
    path = font_folder() / "Roboto" / "Roboto-Regular.ttf"
    return ImageFont.truetype(path, em, layout_engine=ImageFont.Layout.BASIC)  # the same on every machine
