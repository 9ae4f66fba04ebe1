"""Names, units and sizes as the user reads them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from kinelab.physics.rounding import significant

_SPELLINGS = {"Cg ": "CG ", "Rms ": "RMS ", "Jonswap": "JONSWAP", "Jsbsim": "JSBSim", "Mu lng": "Mu along"}


@lru_cache(maxsize=512)
def label_for(name: str) -> str:
    words = re.sub(r"_|(?<!\d)\.|\.(?!\d)", " ", name).capitalize()  # a decimal point stays
    for plain, proper in _SPELLINGS.items():
        words = words.replace(plain, proper)
    return words


def with_unit(text: str, unit: str) -> str:
    """A unit such as 1/s is put in words, since "6 1/s" reads as 61/s."""
    return f"{text}{'' if unit.startswith('°') else ' '}{spoken_unit(unit)}".rstrip()


def spoken_unit(unit: str) -> str:
    return f"per {unit[2:].strip()}" if unit.startswith("1/") else unit


def titled(name: str, unit: str) -> str:
    return f"{label_for(name)} ({unit})" if unit else label_for(name)


def size_text(size: Iterable[float]) -> str:
    return " × ".join(f"{significant(side, 3):g}" for side in size) + " m"
