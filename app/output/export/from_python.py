"""Exports for scripts and notebooks."""

import os
import warnings
from pathlib import Path

from kinelab.app.frames.run import HISTORY_CAP, check_simulation
from kinelab.app.output.export.actors import USUAL_FPS, Span
from kinelab.app.output.export.formats import format_for, write_export
from kinelab.app.views.appearances import Look, with_models
from kinelab.physics import InputError, Simulation
from kinelab.physics.formats.overlaps import kept_apart
from kinelab.physics.spec.params import read_number


def export(
    sim: Simulation,
    path: str | os.PathLike[str],
    *,
    to: str | None = None,
    start: float = 0.0,
    duration: float | None = None,
    fps: float = USUAL_FPS,
    model: Look = None,
    target_model: Look = None,
) -> Path:
    """Writes a run for another program, and leaves `sim` as it was.

    `to` is "glb", "acmi", "cpp" or "csharp"; the end of the file's name says the same.
    An animation or a flight runs from `start` to the present, or for `duration` seconds, as a video does.
    Code holds the present values. A file that is not an earlier export is never replaced.
    """
    check_simulation(sim)
    target = Path(path).expanduser()
    kind, start = format_for(to, target), read_number("start", start)
    if duration is None and start >= sim.time and not kind.is_code:
        raise InputError(
            f"the run stands at {sim.time:g} s, so there is nothing to export from {start:g} s; "
            "advance it, or give a duration"
        )
    seconds = round(sim.time - start, 9) if duration is None else read_number("duration", duration)
    with kept_apart([target]):
        scenario, notes = with_models(sim.scenario, model, target_model)
    twin = sim.copy() if kind.is_code else Simulation(scenario, history_cap=HISTORY_CAP)
    span = Span(start, seconds, read_number("fps", fps))
    for note in (*notes, *write_export(kind, twin, span, target, lambda share: None)):
        warnings.warn(note, stacklevel=2)
    return target
