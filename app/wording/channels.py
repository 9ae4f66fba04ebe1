"""Channels' titles in words, for any scene. The names in files and scripts stay as they are."""

import re
from functools import lru_cache

from kinelab.app.wording.labels import label_for
from kinelab.physics.spec.channels import Channel

_LONGEST = 40  # characters of a channel's help that still make a title
_SYMBOLS = {"omega", "theta", "phi", "psi", "alpha", "beta", "gamma", "delta", "vel", "pos", "acc", "dot"}
# Those of the kit's own channels, by their help: a user's `z` may be anything.
_BY_HELP = {
    "Position of the CG, z": "Height of the CG",
    "Velocity, z": "Vertical velocity",
    "Displaced volume": "Displaced volume",
    "Depth of the deepest point": "Depth of the deepest point",
    "Distance to the target": "Distance to the target",
    "Angle from the nose to the target": "Angle off the target",
}
_BY_NAME = {"g_load": "Felt load", "g_peak": "Peak felt load", "wave_z": "Surface"}
_POINT = re.compile(r"(depth|load)_(\d+)")


@lru_cache(4096)
def title_of(channel: Channel) -> str:
    """A name that is made of words serves as it is. Any other gives way to the start of its help."""
    name, _, help = channel
    if known := _BY_HELP.get(help) or _BY_NAME.get(name):
        return known
    if (point := _POINT.fullmatch(name)) and f"point {point[2]}" in help:
        return f"Depth of point {point[2]}" if point[1] == "depth" else f"Load on point {point[2]}"
    *words, last = name.split("_")
    axis = last if words and last in ("x", "y", "z") and help.endswith(f", {last}") else ""
    words += [] if axis else [last]
    if all(word.isalpha() and (len(word) > 2 or word == "up") and word not in _SYMBOLS for word in words):
        return label_for("_".join(words)) + (f", {axis}" if axis else "")
    part = re.search(r", (?:entry )?([xyz]{1,2})$", help)
    start = re.split(r"[;:]|, | \(|\.(?:\s|$)", help.replace("`", ""))[0].strip()
    if 0 < len(start) <= _LONGEST:
        return start[0].upper() + start[1:] + (f", {part[1]}" if part else "")
    return name.replace("_", " ") if len(name) < 4 else label_for(name)
