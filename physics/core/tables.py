"""Carries rows from a scene's kernel to its history, which in numpy costs a quarter of the car's tick."""

import numpy as np

from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array, kernel, lane_law

BLOCK_TICKS = 64  # ticks under one entry of a history's envelope
_FLOAT32_MOST = float(np.finfo(np.float32).max)


@kernel
def join_rows(first_tick: int, declared: Array, extra: Array, rows: Array) -> bool:
    """Fills each row with its time and its channels. Says whether all after the first are finite."""
    split, faults = 1 + declared.shape[1], 0
    for i in range(len(rows)):
        row, own, more, found = rows[i], declared[i], extra[i], 0
        row[0] = (first_tick + i) / TICKS_PER_SECOND
        head, tail = row[1:], row[split:]
        for j in range(len(own)):
            head[j] = own[j]
            found += own[j] - own[j] != 0.0
        for j in range(len(more)):
            tail[j] = more[j]
            found += more[j] - more[j] != 0.0
        faults += found if i > 0 else 0
    return faults == 0


@lane_law
def _extremes(block: Array) -> tuple[float, float]:
    low = high = block[0]
    for i in range(BLOCK_TICKS):
        low, high = block[i] if block[i] < low else low, block[i] if block[i] > high else high
    return low, high


@kernel
def store_rows(rows: Array, first_tick: int, chunk: Array, envelope: Array) -> None:
    """Into a chunk, which has a row a channel; and the extremes of each block that they finish."""
    done = 0
    while done < len(rows):  # a block at a time, which stays in the fastest cache
        block, offset = divmod(first_tick + done, BLOCK_TICKS)
        part, start = rows[done : done + BLOCK_TICKS - offset], block * BLOCK_TICKS % chunk.shape[1]
        for channel in range(len(chunk)):
            line = chunk[channel][start + offset :]
            for i in range(len(part)):
                line[i] = part[i, channel]
        if offset + len(part) == BLOCK_TICKS:
            for channel in range(len(chunk)):
                low, high = _extremes(chunk[channel][start:])
                envelope[channel, block, 0] = min(max(low, -_FLOAT32_MOST), _FLOAT32_MOST)
                envelope[channel, block, 1] = min(max(high, -_FLOAT32_MOST), _FLOAT32_MOST)
        done += len(part)
