"""A road's profile from a table of distances and heights, and terrain from a height map."""

import hashlib
import io
import math
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import decode_text, read_bytes
from kinelab.physics.formats.input_file import InputFile, first_bytes, first_lines

PROFILE_SUFFIXES = (".csv", ".tsv", ".txt")
_RAW_SUFFIXES = (".r16", ".raw")
HEIGHT_MAP_SUFFIXES = (".png", ".tif", ".tiff", ".pgm", *_RAW_SUFFIXES)
LARGEST_PROFILE, LARGEST_HEIGHT_MAP = 32 * 2**20, 128 * 2**20  # bytes
LONGEST_PROFILE, TALLEST_PROFILE = 50_000.0, 5000.0  # m
MOST_PIXELS = 4097  # along a side


@dataclass(frozen=True)
class Profile(InputFile):
    distances: Array = field(compare=False, repr=False)  # m from the first row, never decreasing
    tracks: Array = field(compare=False, repr=False)  # m above the first row: one, or the right and the left
    notes: tuple[str, ...] = field(compare=False, repr=False)


@dataclass(frozen=True)
class HeightMap(InputFile):
    levels: Array = field(compare=False, repr=False)  # 0 for black to 1 for white, the bottom row first
    grain: float = field(compare=False, repr=False)  # between one level and the next
    notes: tuple[str, ...] = field(compare=False, repr=False)


def is_profile(path: Path) -> bool:
    """Whether its headings name a distance and no time, unlike those of measured data."""
    from kinelab.physics.formats.measured.profiles import is_headed_as_profile

    if path.suffix.lower() not in PROFILE_SUFFIXES:
        return False
    try:
        return is_headed_as_profile(decode_text(first_lines(path), str(path)))
    except InputError:
        return False


def is_height_map(path: Path) -> bool:
    """Any picture but a screenshot that carries a scenario."""
    return path.suffix.lower() in HEIGHT_MAP_SUFFIXES and b"kinelab-scenario" not in first_bytes(path)


def read_profile(path: Path) -> Profile:
    from kinelab.physics.formats.measured.profiles import profile_columns

    data = read_bytes(path, LARGEST_PROFILE)
    distances, tracks, notes = profile_columns(decode_text(data, str(path)), str(path))
    distances, tracks = distances - distances[0], tracks - tracks[:, 0].mean()
    for size, limit, what in (
        (distances[-1], LONGEST_PROFILE, "long"),
        (np.ptp(tracks), TALLEST_PROFILE, "from its lowest to its highest"),
    ):
        if not size <= limit:
            raise InputError(
                f"{path}: the road is {size:,.6g} m {what}, and the limit is {limit:,g} m; "
                "if it is not in metres, give the unit in the heading, as in height (mm)"
            )
    return Profile(path, hashlib.sha256(data).hexdigest(), distances, tracks, tuple(notes))


def read_height_map(path: Path) -> HeightMap:
    data = read_bytes(path, LARGEST_HEIGHT_MAP)
    try:
        levels, grain, notes = _raw(data) if path.suffix.lower() in _RAW_SUFFIXES else _picture(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    levels = np.ascontiguousarray(levels[::-1], np.float32)
    return HeightMap(path, hashlib.sha256(data).hexdigest(), levels, grain, notes)


def _check_size(width: int, height: int) -> None:
    if not 2 <= min(width, height) <= max(width, height) <= MOST_PIXELS:
        raise InputError(f"it is {width} by {height} pixels; a side may have 2 to {MOST_PIXELS}")


def _raw(data: bytes) -> tuple[Array, float, tuple[str, ...]]:
    """As game engines keep terrain: a square of 16-bit numbers, with no header."""
    side = math.isqrt(len(data) // 2)
    if 2 * side * side != len(data):
        raise InputError(f"its {len(data):,} bytes are not a square of 16-bit heights; save it as a PNG")
    _check_size(side, side)
    little, big = (np.frombuffer(data, order).reshape(side, side) for order in ("<u2", ">u2"))
    jumps = [np.abs(np.diff(levels[:: side // 64 + 1].astype(float))).sum() for levels in (little, big)]
    if 4 * jumps[1] < jumps[0]:
        return big / np.float32(65535), 1 / 65535, ("It is read high byte first, which is far smoother.",)
    return little / np.float32(65535), 1 / 65535, ()


def _picture(data: bytes) -> tuple[Array, float, tuple[str, ...]]:
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=("PNG", "TIFF", "PPM"))
            _check_size(*picture.size)
            deep = picture.mode == "F" or picture.mode.startswith("I")
            pixels = np.asarray(picture if deep or picture.mode == "L" else picture.convert("RGB"))
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"it is far too large; a side may have 2 to {MOST_PIXELS} pixels") from None
    except UnidentifiedImageError:
        raise InputError("this is not a height map that Kinelab reads; save it as a grey PNG") from None
    except Exception as error:  # Pillow lets through whatever a damaged file causes
        cause = re.sub(r"\s+", " ", str(error))[:120]
        raise InputError(f"the picture cannot be read ({cause}); save it again as a grey PNG") from None
    if deep:
        return _deep(pixels, bool(picture.format == "TIFF" and not picture.mode.startswith("I;16")))
    if pixels.ndim == 2:
        return pixels / np.float32(255), 1 / 255, ()
    if any(np.abs(pixels[..., 0].astype(np.int16) - pixels[..., other]).max() > 2 for other in (1, 2)):
        raise InputError("it is in colour, and colours give no one height; save the heights as a grey PNG")
    cut = data.startswith(b"\x89PNG") and data[24] == 16  # Pillow reads such a picture's high bytes alone
    notes = ("Only 8 of its 16 bits are read; save it as plain grey, with no alpha, to keep them all.",)
    return pixels[..., 0] / np.float32(255), 1 / 255, notes if cut else ()


def _deep(pixels: Array, surveyed: bool) -> tuple[Array, float, tuple[str, ...]]:
    """Sixteen bits run from black to white. Signed or floating numbers have no white, so they are fitted."""
    if not surveyed and pixels.dtype.kind != "f":
        return pixels / np.float32(65535), 1 / 65535, ()
    low, high = float(pixels.min()), float(pixels.max())
    if not -9998 < low <= high < 1e9:
        raise InputError("some of its pixels hold no height; fill the gaps, and save it again")
    note = f"It runs from {low:.6g} to {high:.6g}; if those are metres, terrain_height is {high - low:.6g}."
    return (pixels.astype(np.float32) - low) / (high - low or 1.0), 0.0, (note,)
