"""What a hull's rests come to, in words."""

import math
from collections.abc import Sequence

from kinelab.physics.analysis.cg_margins import STEEPEST_LIST
from kinelab.physics.analysis.rests import Basins, Rest

SELF_RIGHTING = "rights itself from any tilt"
ANY_HEEL = "floats at any heel"
NEUTRAL = "is neutral: it floats at any attitude"
_LEVEL_TRIM = 10.0  # degrees: a hull with no heel, and less trim than this, is upright
_SLIGHT = 2e-3  # of the girth


def home(rests: Sequence[Rest]) -> Rest | None:
    """The rest that the hull keeps as its upright, unless it would as soon fall one way as another."""
    first, others = rests[0], rests[1:]
    lolls = first.ring or any(abs(other.tilt - first.tilt) < 0.05 for other in others)
    return None if first.tilt >= STEEPEST_LIST or lolls else first


def free_roll(basins: Basins) -> str:
    """How the hull is neutral near upright, if it is."""
    first = basins.hollows[0]
    if basins.land.neutral:
        return NEUTRAL
    if (
        first.axis is None
        or abs(first.axis[2]) > 0.999
        or first.up[2] < math.cos(math.radians(STEEPEST_LIST))
    ):
        return ""
    return ANY_HEEL if abs(first.axis[0]) > 0.999 else "is neutral: it rolls freely about one axis"


def verdict(rests: Sequence[Rest], rolling: str) -> str:
    first, others = rests[0], rests[1:]
    also = f"also floats {_named(others)}" if others else ""
    if rolling:
        lead = rolling
    elif not home(rests):
        return f"will not stay upright: floats {_named(rests)}"
    elif first.heel:
        lead = f"lists at {abs(first.heel):.1f}°"
        if abs(first.trim) >= _LEVEL_TRIM:
            lead += f" and {_trims(first)}"
    elif abs(first.trim) >= _LEVEL_TRIM:
        lead = _trims(first)
    else:
        return also or SELF_RIGHTING
    return f"{lead}, and {also}" if others else lead


def cautions(rests: Sequence[Rest], weight: float, girth: float, cg_rise: float | None) -> list[str]:
    """Where the verdict hangs by a thread."""
    slight, notes = _SLIGHT * girth, []
    if shallow := [rest for rest in rests if rest.energy is not None and rest.energy < slight * weight]:
        most = max(rest.energy or 0.0 for rest in shallow)
        notes.append(f"It rests only lightly {_named(shallow)}: {most:.3g} J is enough to leave.")
    if cg_rise is not None and cg_rise < slight:
        notes.append(f"The verdict is marginal: the rests change if the CG rises by {cg_rise:.2g} m.")
    return notes


def _trims(rest: Rest) -> str:
    return f"trims {abs(rest.trim):.1f}° by the {'bow' if rest.trim > 0 else 'stern'}"


def _named(rests: Sequence[Rest]) -> str:
    words = list(dict.fromkeys(f"at {rest.tilt:.0f}°" for rest in rests))
    if len(words) > 6:
        return f"in {len(rests)} attitudes, from {rests[0].tilt:.0f}° to {rests[-1].tilt:.0f}°"
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
