"""Notices a live edit that shows nothing now, but would from the start."""

import time
from collections.abc import Sequence

import numpy as np

from kinelab.app.frames.run import Run
from kinelab.app.live.rerun import split
from kinelab.app.plotting.activity import least_visible
from kinelab.app.views.view import POSITION
from kinelab.physics import Edit, KinelabError
from kinelab.physics.core.clock import TICKS_PER_SECOND, Stopped, stopping_unless
from kinelab.physics.core.compiler import Array
from kinelab.physics.cursor import Cursor
from kinelab.physics.spec.params import Values

_LOOK = 5 * TICKS_PER_SECOND
_PATIENCE = 1.0  # s of the processor, after which it cannot tell and says nothing


def shows_only_from_start(before: Run, after: Run, changes: Values, plotted: Sequence[str]) -> bool:
    """Visible is a pixel's worth in a plot, or in the vehicle's place or attitude."""
    history, now = after.recording, after.cursor
    names = [name for name in history if name in (*plotted, *POSITION) or name.startswith("r_")]
    if not names or before.cursor.tick > now.tick or now.tick - before.cursor.tick > 20 * _LOOK:
        return False
    columns, deadline = [history.columns[name] for name in names], time.thread_time() + _PATIENCE

    def rows(cursor: Cursor, edits: Sequence[Edit], until: int) -> Array:
        stretches = cursor.follow([edit for edit in edits if edit.tick > cursor.tick], until)
        return np.concatenate([stretch.rows for stretch in stretches])[-_LOOK:, columns].T

    def differ(old: Array, new: Array) -> bool:
        for name, was, becomes in zip(names, old, new, strict=True):
            least = least_visible(np.r_[history.outline(name, 0, history.ticks, 50)[1], was])
            floor = 0.0 if name in plotted else 2e-3  # the 3D view does not magnify what is small
            if np.abs(was - becomes).max() > max(least, floor):
                return True
        return False

    try:
        with stopping_unless(lambda: time.thread_time() < deadline):
            end, edits, start = now.tick + _LOOK, before.scenario.edits, before.scenario.values
            if differ(rows(before.cursor, edits, end), rows(now, after.scenario.edits, end)):
                return False
            changed = before.scenario.with_params(changes).values
            old, new = (Cursor.at_start(now.scene, values) for values in (start, changed))
            return differ(rows(old, edits, _LOOK), rows(new, split(edits, changes)[0], _LOOK))
    except (Stopped, KinelabError):
        return False
