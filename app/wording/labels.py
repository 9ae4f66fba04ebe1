"""Names, units and sizes as the user reads them."""

from collections.abc import Iterable

from kinelab.physics.rounding import significant


def label_for(name: str) -> str:
    words = name.replace("_", " ").replace(".", " ").capitalize()
    return words.replace("Cg ", "CG ").replace("Jsbsim", "JSBSim").replace("Mu lng", "Mu along")


def with_unit(text: str, unit: str) -> str:
    return f"{text}{'' if unit.startswith('°') else ' '}{unit}".rstrip()


def titled(name: str, unit: str) -> str:
    return f"{label_for(name)} ({unit})" if unit else label_for(name)


def size_text(size: Iterable[float]) -> str:
    return " × ".join(f"{significant(side, 3):g}" for side in size) + " m"
