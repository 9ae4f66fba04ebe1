"""Orbiter's frame is left-handed, with x right, y up and z forward. Ours has x forward, y left and z up."""

from collections.abc import Sequence


def from_orbiter(place: Sequence[float]) -> tuple[float, float, float]:
    return place[2], 0.0 - place[0], place[1]


def to_orbiter(place: Sequence[float]) -> tuple[float, float, float]:
    return 0.0 - place[1], place[2] + 0.0, place[0] + 0.0
