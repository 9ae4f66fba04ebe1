"""Guards a Scene that a user's file has made from the kit's parts, as the built-in ones are made."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from kinelab.physics.authoring.loops import EndlessLoop
from kinelab.physics.authoring.mistakes import blaming, slowness_note
from kinelab.physics.authoring.program import Program
from kinelab.physics.core.clock import Clock, Stopped, new_clock
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.records import copied
from kinelab.physics.errors import SceneError
from kinelab.physics.spec.scene import Scene
from kinelab.physics.spec.ticks import Steps

_CALLED = ("build", "start", "adapt", "readouts", "extra_channels", "substep_cost")


class PartsScene:
    """It runs as plain Python until `compile` succeeds."""

    def __init__(self, program: Program, given: Scene) -> None:
        if not isinstance(given.motion, Steps):
            raise SceneError("the scene's motion must be Steps(row, step, observe)", program.entry.path)
        self.program, self._given, self._steps = program, given, given.motion
        self.channels, self._compiled = given.channels, False

    def scene(self, name: str) -> Scene:
        guarded: dict[str, Any] = {
            part: blaming(self.program)(getattr(self._given, part)) for part in _CALLED
        }
        return replace(self._given, name=name, motion=self, **guarded)

    def compile(self) -> str:
        """Gives a note for the user if the code has to stay plain Python."""
        scene, values = self._given, self._given.params.defaults
        model, rows = scene.build(values), np.empty((1, len(self.channels.declared)))
        state, extra = scene.start(model), np.empty((1, len(scene.extra_channels(values))))
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self._steps.run(model, state, new_clock(0, 1.0), rows, extra)
        except Exception as error:  # numba's refusals are of many kinds
            return slowness_note(self.program, error)
        self._compiled = True
        return ""

    def run(self, model: Any, state: Any, clock: Clock, rows: Array, extra: Array) -> None:
        plain, records = self._steps.kernel.py_func, self._steps.records(rows)
        with blaming(self.program), np.errstate(all="ignore"):
            if not self._compiled:
                plain(model, state, clock, records, extra)
                return
            before = copied(state), copied(clock)
            try:
                self._steps.kernel(model, state, clock, records, extra)
            except (Stopped, EndlessLoop):
                raise
            except Exception:  # machine code keeps no lines, so plain Python goes over it again
                with np.errstate(divide="raise"):
                    plain(model, *before, records, extra)
                raise
