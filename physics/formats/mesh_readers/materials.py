"""A mesh as it is drawn: its triangles by material, and the pictures on them."""

import io
import math
import warnings
from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, KinelabError

LARGEST_TEXTURE = 128 * 2**20  # bytes in its file
LONGEST_SIDE, KEPT_SIDE = 8192, 2048  # pixels: what is read, and what that is reduced to
MOST_TEXTURES, MOST_PIXELS = 64, 2**26  # in one model, as they are kept
BLENDED_CUTOFF = 0.1  # nothing is drawn see-through, so only what is all but clear becomes a hole
_FORMATS = ("PNG", "JPEG", "DDS", "WEBP", "BMP", "TGA")


class Material(NamedTuple):
    texture: Array | None = None  # rows of RGBA bytes, from the top
    repeats: tuple[bool, bool] = (True, True)
    cutoff: float = 0.0  # a texel with less alpha is a hole
    two_sided: bool = True


class Part(NamedTuple):
    """Each array has a row for each triangle, and in it one for each corner."""

    corners: Array
    colours: Array  # sRGB, by which any texture is multiplied
    places: Array  # in the texture, from its top left
    material: Material


class Textures:
    """A model's pictures, each decoded once. One that cannot be had is left out, with a note."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Array | None] = {}
        self._mirrored: dict[tuple[int, int], Array] = {}
        self._faults: list[str] = []

    @property
    def notes(self) -> list[str]:
        more = len(self._faults) - 1
        return [f"{fault}{f' So are {more} more.' * bool(more)}" for fault in self._faults[:1]]

    def get(self, key: Hashable, name: str, read: Callable[[], bytes]) -> Array | None:
        if key not in self._known:
            try:
                self._known[key] = self._decoded(read())
            except InputError as error:
                self._known[key] = None
                self._faults.append(f"The texture {name[:80]!a} is left out: {error}.".replace("\\\\", "\\"))
        return self._known[key]

    def mirrored(self, pixels: Array, axis: int) -> Array:
        """A picture beside its mirror image, which then only has to repeat."""
        if (key := (id(pixels), axis)) not in self._mirrored:
            self._mirrored[key] = np.concatenate([pixels, np.flip(pixels, axis)], axis)
        return self._mirrored[key]

    def _decoded(self, data: bytes) -> Array:
        from PIL import Image

        kept = [pixels for pixels in self._known.values() if pixels is not None]
        if len(kept) >= MOST_TEXTURES or sum(pixels.size // 4 for pixels in kept) >= MOST_PIXELS:
            raise InputError(
                f"a model has {MOST_TEXTURES} at most, and {MOST_PIXELS // 2**20} megapixels in all"
            )
        try:
            with (
                warnings.catch_warnings(action="ignore"),
                Image.open(io.BytesIO(data), formats=_FORMATS) as file,
            ):
                if max(file.size) > LONGEST_SIDE:
                    raise InputError(f"it is over {LONGEST_SIDE} pixels a side; reduce it")
                deep = file.mode.startswith("I")  # 16 bits of grey, which Pillow would clip
                image = Image.fromarray((np.asarray(file) >> 8).astype(np.uint8)) if deep else file
                image = image.convert("RGBA")
                factor = math.ceil(max(image.size) / KEPT_SIDE)
                # Band by band, or the colour would be lost wherever alpha is 0, which may mean nothing.
                return np.dstack([np.asarray(band.reduce(factor)) for band in image.split()])
        except KinelabError:
            raise
        except Exception:  # each of Pillow's decoders fails in its own way
            raise InputError(
                "it is damaged, or is no PNG, JPEG, WebP, DDS, BMP or TGA; save it again"
            ) from None
