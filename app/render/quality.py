"""How much work a frame may take."""

from typing import NamedTuple


class Quality(NamedTuple):
    samples: int  # multisampling; 0 for none
    shadow_size: int
    detail: bool  # light for each pixel, self-shadowing, finer ripples and grain, and a sea at full size
    anisotropy: float


QUALITIES = {
    "low": Quality(0, 256, False, 1.0),
    "medium": Quality(4, 1024, True, 1.0),
    "high": Quality(4, 2048, True, 8.0),
}
BEST = QUALITIES["high"]
_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render")


def is_software(renderer_name: str) -> bool:
    return any(word in renderer_name.lower() for word in _SOFTWARE)


def quality_for(renderer_name: str) -> str:
    return "low" if is_software(renderer_name) else "high"
