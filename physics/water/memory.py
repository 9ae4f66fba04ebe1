"""Cummins's memory of the waves that a hull has made, as a bank of damped oscillators.

Each is driven by the hull's velocity, ÿ + 2ζω·ẏ + ω²·y = u, and pushes back with −R·ẏ. Their 6×6 strengths R
are fitted to the damping, and none has a negative eigenvalue, so the bank can only store energy or lose it.
The added mass's change with frequency follows by itself, as Kramers and Kronig require.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array, lane_law, law
from kinelab.physics.core.records import Record
from kinelab.physics.water.panels import Panels
from kinelab.physics.water.radiation import Radiation
from kinelab.physics.water.rankine import passive

OSCILLATORS = 32
_BEYOND = 1.6  # the highest oscillator, over the highest frequency that was solved
_WIDTH = 0.85  # ζ over the step between oscillators: any less, and the damping ripples


class Memory(NamedTuple):
    frequencies: Array
    ratio: float  # ζ
    strengths: Array  # (36, OSCILLATORS)
    total: Array  # their sum, as (1, 36)


class MemoryState(Record):
    memory_places: Annotated[Array, "f8", (6, OSCILLATORS)]  # y
    memory_speeds: Annotated[Array, "f8", (6, OSCILLATORS)]
    memory_input: Annotated[Array, "f8", 6]  # u as the last substep ended
    memory_force: Annotated[Array, "f8", (2, 6)]  # Σ R·ẏ then, and its rate of change with no input


def memory_of(frequencies: Array, ratio: float, strengths: Array) -> Memory:
    flat = strengths.reshape(OSCILLATORS, 36)
    return Memory(frequencies, ratio, flat.T.copy(), flat.sum(axis=0, keepdims=True))


NO_MEMORY = memory_of(np.ones(OSCILLATORS), 1.0, np.zeros((OSCILLATORS, 6, 6)))


def _responses(own: Array, ratio: float, frequencies: Array) -> Array:
    s = -1j * frequencies[:, None]
    return np.asarray(s / (s * s + 2 * ratio * own * s + own * own))


def impedance(memory: Memory, frequencies: Array) -> Array:
    """The force against a velocity that swings as e^(−iωt): damping − iω × added mass."""
    return (_responses(memory.frequencies, memory.ratio, frequencies) @ memory.strengths.T).reshape(-1, 6, 6)


def between(values: Array, numbers: Array, wanted: Array) -> Array:
    """Rows for other wave numbers, by straight lines in their logarithm. The ends hold."""
    place = np.interp(np.log(wanted), np.log(numbers), np.arange(len(numbers)))
    low = np.minimum(place.astype(int), len(numbers) - 2)
    share = (place - low).reshape(-1, *[1] * (values.ndim - 1))
    return np.asarray(values[low] * (1 - share) + values[low + 1] * share)


def fit(radiation: Radiation, wet: Panels) -> tuple[Array, float, Array]:
    """Frequencies, ζ and strengths, where gravity and the water's density are 1."""
    lowest, highest = np.sqrt(radiation.numbers[[0, -1]])
    own = np.geomspace(0.8 * lowest, _BEYOND * highest, OSCILLATORS)
    step = math.log(own[1] / own[0])
    # Outside the solved band, heave's damping falls as ω³ below it, and a wall's as ω⁻³ above.
    tails = np.minimum(own / lowest, 1) ** 2 * np.minimum(highest / own, 1) ** 4
    damping = between(radiation.damping, radiation.numbers, own**2) * (own * tails)[:, None, None]
    overlap = _responses(own, _WIDTH * step, own).real
    shares = (2 / math.pi * step * own)[:, None, None]
    strengths = np.zeros_like(damping)
    for _ in range(8):  # each round takes out more of the blur that the oscillators' width brings
        missing = damping - (overlap @ strengths.reshape(OSCILLATORS, 36)).reshape(-1, 6, 6)
        strengths = passive(strengths + shares * missing, wet)
    return own, _WIDTH * step, strengths


@lane_law
def advance(memory: Memory, state: MemoryState, now: Array, dt: float) -> None:
    """Across a substep at whose end the input is `now`, by the trapezoidal rule, which keeps energy."""
    own, places, speeds = memory.frequencies, state.memory_places, state.memory_speeds
    for motion in range(6):
        drive = 0.5 * (state.memory_input[motion] + now[motion])
        state.memory_input[motion] = now[motion]
        for j in range(OSCILLATORS):
            pushed = speeds[motion, j] + 0.5 * dt * (drive - own[j] * own[j] * places[motion, j])
            mean = pushed / (1.0 + dt * own[j] * (memory.ratio + 0.25 * dt * own[j]))
            places[motion, j] += dt * mean
            speeds[motion, j] = 2.0 * mean - speeds[motion, j]
    for axis in range(6):
        force = change = 0.0
        for motion in range(6):
            for j in range(OSCILLATORS):
                strength = memory.strengths[6 * axis + motion, j]
                force += strength * speeds[motion, j]
                change -= (
                    strength * own[j] * (2.0 * memory.ratio * speeds[motion, j] + own[j] * places[motion, j])
                )
        state.memory_force[0, axis], state.memory_force[1, axis] = force, change


@law
def resistance(memory: Memory, state: MemoryState, now: Array, elapsed: float, axis: int) -> float:
    """One part of Σ R·ẏ, some way into a substep."""
    change = state.memory_force[1, axis]
    for motion in range(6):
        change += memory.total[0, 6 * axis + motion] * 0.5 * (state.memory_input[motion] + now[motion])
    return float(state.memory_force[0, axis] + elapsed * change)


@lane_law
def stored_energy(memory: Memory, state: MemoryState) -> float:
    own, places, speeds = memory.frequencies, state.memory_places, state.memory_speeds
    total = 0.0
    for a in range(6):
        for b in range(6):
            for j in range(OSCILLATORS):
                both = speeds[a, j] * speeds[b, j] + own[j] * own[j] * places[a, j] * places[b, j]
                total += memory.strengths[6 * a + b, j] * both
    return 0.5 * total
