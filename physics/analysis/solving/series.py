"""Measured columns, matched to channels, and how far a run lies from them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kinelab.physics.analysis.lean_run import lean_run
from kinelab.physics.analysis.trials import OK, Trial
from kinelab.physics.core.clock import TICKS_PER_SECOND, Stopped, stopping_unless
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, KinelabError
from kinelab.physics.spec.channels import Channel

FEWEST_SAMPLES = 3


@dataclass(frozen=True, eq=False)
class Series:
    """One column, in its channel's unit and without its gaps."""

    column: str
    channel: Channel
    times: Array  # s, by the log's clock
    values: Array

    @cached_property
    def spread(self) -> float:
        """What a large miss is. A column that never changes has only its size to go by."""
        size = float(np.abs(self.values).max())
        return spread if (spread := float(self.values.std())) > 1e-9 * max(size, 1.0) else max(size, 1.0)

    @cached_property
    def wraps(self) -> bool:
        return self.channel.unit == "°" and bool(np.abs(self.values).max() <= 180)

    def misses(self, curve: Array, offset: float | Array, picks: slice = slice(None)) -> Array:
        """The run less the log, where the run starts at `offset` by the log's clock; a row an offset."""
        if self.wraps and np.abs(np.diff(curve)).max() > 180:
            curve = np.unwrap(curve, period=360)
        times = self.times[picks] - np.asarray(offset)[..., None]
        gaps: Array = _between_ticks(curve, times * TICKS_PER_SECOND) - self.values[picks]
        return gaps - 360 * np.rint(gaps / 360) if self.wraps else gaps


def _between_ticks(curve: Array, ticks: Array) -> Array:
    """Catmull and Rom's cubic: a straight line would flatten every peak. Before its start, a run waits."""
    ticks = np.minimum(np.maximum(ticks, 0), len(curve) - 1)
    index = np.minimum(ticks.astype(int), len(curve) - 2)
    before, after = 3 * (curve[0] - curve[1]) + curve[2], 3 * (curve[-1] - curve[-2]) + curve[-3]
    padded, t = np.concatenate([[before], curve, [after]]), ticks - index
    a, b, c, d = (padded[index + n] for n in range(4))
    return np.asarray(b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))))


def series_of(column: str, channel: Channel, times: Array, values: Array) -> Series:
    known = np.isfinite(values) & np.isfinite(times)
    if known.sum() < FEWEST_SAMPLES or np.ptp(times[known]) == 0:
        raise InputError(f"the column {column} needs values at {FEWEST_SAMPLES} times at least")
    return Series(column, channel, times[known], values[known])


class Curves(NamedTuple):
    rows: Array | None  # a row a series; None if the run failed
    status: str


def ticks_for(seconds: float) -> int:
    return max(math.ceil(seconds * TICKS_PER_SECOND - 1e-6), 0) + 2  # the cubic looks a tick ahead


def curves_of(
    trial: Trial,
    channels: tuple[str, ...],
    setting: Sequence[float],
    wanted: Callable[[], bool] = lambda: True,
) -> Curves:
    """Like the trial's `run`, for whole channels."""
    try:
        with stopping_unless(wanted):
            _, kept = lean_run(trial.scenario_at(setting), trial.ticks, channels)
        if missing := [name for name in channels if name not in kept]:
            return Curves(None, f"it has no channel {missing[0]}")
        return Curves(np.array([kept[name] for name in channels]), OK)
    except Stopped:
        return Curves(None, "stopped")
    except KinelabError as error:
        return Curves(None, str(error))
