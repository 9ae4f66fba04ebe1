"""How large a picture may be, and how large its words and lines are."""

import numbers
import re
from typing import TypeAlias

from kinelab.physics import InputError

SMALLEST, LARGEST, MOST_PIXELS = 16, 8192, 8192 * 4608
USUAL = (1280, 720)  # the size at which a point is a pixel
Size: TypeAlias = tuple[int, int] | str


def read_size(size: Size) -> tuple[int, int]:
    """From a pair, or from text such as 1280x720."""
    match size:
        case str():
            return parse_size(size)
        case (numbers.Integral() as width, numbers.Integral() as height):
            return _within_range(int(width), int(height))
    raise InputError(f"the size {size!r:.40} is not two whole numbers of pixels; write it as (1280, 720)")


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[x×]\s*(\d{1,9})\s*", text, re.IGNORECASE)
    if not match:
        raise InputError(f"the size {text[:40]!r} is not WIDTHxHEIGHT; write it as 1280x720")
    return _within_range(int(match[1]), int(match[2]))


def _within_range(width: int, height: int) -> tuple[int, int]:
    if min(width, height) < SMALLEST or max(width, height) > LARGEST or width * height > MOST_PIXELS:
        raise InputError(
            f"the size {width}x{height} is out of range; use {SMALLEST} to {LARGEST} pixels a side, "
            "and no more in all than 8192x4608"
        )
    return width, height


def scale_for(size: tuple[int, int], panels: bool = False) -> float:
    """The pixels in a point. Without panels to fit in, words stay readable in a small picture."""
    fitting = min(size[0] / USUAL[0], size[1] / USUAL[1])
    return fitting if panels else max(fitting, min(1.0, 2 * fitting))
