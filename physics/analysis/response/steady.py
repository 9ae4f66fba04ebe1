"""The second route to a response: a real run, measured once it has forgotten its start."""

import math
from typing import NamedTuple

import numpy as np

from kinelab.physics.analysis.lean_run import lean_run
from kinelab.physics.analysis.response.linear import Linear
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import KinelabError
from kinelab.physics.scenario import Edit, Scenario

_TIME_CONSTANTS = 5.0  # of the slowest mode, after which under a hundredth of a start is left
_LONGEST_WAIT = 300.0  # s
_CYCLES = 4  # in each of the two stretches that are compared
_SETTLED = 0.05  # of each amplitude, between those
_SLIGHT = 0.2  # of the largest amplitude: a smaller one may wander by as much as one of that size
_PURE = 0.9  # the least share of its RMS swing that is at the frequency
_FASTEST = 0.4 * TICKS_PER_SECOND  # Hz: past half the rate of the ticks, they cannot show a swing


class SteadyRun(NamedTuple):
    """The amplitudes at its frequency, in the response's units; NaN where there is none."""

    frequency: float
    heave: float
    pitch: float
    roll: float
    doubt: str = ""  # why this is no steady swing at that frequency


def steady_run(linear: Linear, frequency: float) -> SteadyRun:
    if not 2 * _CYCLES / _LONGEST_WAIT <= frequency <= _FASTEST:
        return SteadyRun(frequency, math.nan, math.nan, math.nan, "it is too fast or too slow to measure")
    waits = (
        min(_TIME_CONSTANTS / (2 * math.pi * max(_slowest_decay(ratio), 1e-9)), linear.patience) / natural
        for natural, ratio in linear.modes.values()
        if natural
    )
    wait = round(min(max(*waits, 2 / frequency), _LONGEST_WAIT) * TICKS_PER_SECOND)
    stretch = round(max(_CYCLES, math.ceil(frequency)) / frequency * TICKS_PER_SECOND)
    try:
        scenario = Scenario(linear.scene, linear.values).with_params(linear.changes_at(frequency))
        edits = (Edit(1, {name: scenario.params[name] for name in linear.eased_in()}),)
        scenario = Scenario(linear.scene, {**scenario.params, **linear.eased_in()}, edits).checked()
        _, history = lean_run(scenario, wait + 2 * stretch, linear.channels)
    except KinelabError as error:
        return SteadyRun(frequency, math.nan, math.nan, math.nan, str(error))
    last = {name: history[name][-2 * stretch :] for name in linear.channels}
    scales = linear.scales(np.array([frequency]))[0] / (linear.height / 2)
    sprung = np.array([mode.frequency > 0 for mode in linear.modes.values()])  # any other only wanders
    halves = np.split((scales * sprung)[:, None] * linear.measured(last), 2, axis=1)
    before, after = (_amplitudes(half, frequency) for half in halves)
    doubt = linear.strayed(last, frequency)
    if not doubt and (np.abs(after - before) > _SETTLED * np.maximum(after, _SLIGHT * after.max())).any():
        doubt = "it did not settle"
    if not doubt and np.linalg.norm(after) < _PURE * math.sqrt(2 * halves[1].var(axis=1).sum()):
        doubt = "it also swings at other frequencies"
    heave, pitch, roll = np.where(sprung, after, math.nan).tolist()
    return SteadyRun(frequency, heave, pitch, roll, doubt)


def _slowest_decay(ratio: float) -> float:
    """Over the natural frequency. Past critical damping, a body creeps back ever more slowly."""
    return ratio if ratio < 1 else 1 / (ratio + math.sqrt(ratio * ratio - 1))


def _amplitudes(rows: Array, frequency: float) -> Array:
    """Hann's window keeps out whatever is left at the natural frequencies."""
    window, times = np.hanning(rows.shape[1]), np.arange(rows.shape[1]) / TICKS_PER_SECOND
    swings = (rows - rows.mean(axis=1, keepdims=True)) * window * np.exp(-2j * math.pi * frequency * times)
    return np.asarray(2 * np.abs(swings.sum(axis=1)) / window.sum())
