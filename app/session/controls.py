"""Turns held keys and a game controller's sticks into edits of the run."""

import math
from collections.abc import Callable
from typing import Any

from kinelab.app.session.draft import Draft
from kinelab.app.session.lab import Lab
from kinelab.app.views.view import Control
from kinelab.physics.spec.params import Integer, Number, Param

_FULL_TRAVEL = 0.2  # s for a key to take a control to its end: a jump would throw the car sideways
_DEAD_ZONE = 0.12


def _pushed(param: Param, rest: float, level: float) -> float:
    """Some of the way to an end of its slider, in few digits. A flag is switched over."""
    if not isinstance(param, Number):
        return not rest
    (low, high), end = param.slider, param.slider[level > 0]
    digits = 0 if isinstance(param, Integer) else 3 - min(math.floor(math.log10(high - low)), 0)
    value = round(rest + abs(level) * (end - rest), digits)
    return min(max(value, param.limits[0]), param.limits[1])


class Controls:
    def __init__(self) -> None:
        self.controller: Any = None  # a pyglet Controller, where the window found one
        self._draft: Draft | None = None  # of the run whose controls are held
        self._held: dict[str, tuple[float, float]] = {}  # for each parameter: its resting value, and −1 to 1

    @property
    def active(self) -> bool:
        return bool(self._held)

    def update(self, lab: Lab, is_down: Callable[[str], bool], seconds: float) -> None:
        """A control that is let go returns to the value that its slider had."""
        if lab.tab.draft is not self._draft or lab.opening:
            self._draft, self._held = lab.tab.draft, {}
        # A reload or an edit may have taken a held control away, which would stay where it was pushed.
        controls = lab.tab.view.usual_controls(lab.values)
        gone = self._held.keys() - {control.param for control in controls}
        changes = {name: self._held[name][0] for name in gone if name in lab.values}
        self._held = {name: held for name, held in self._held.items() if name not in gone}
        for control in controls:
            low, high = (bool(key) and is_down(key) for key in control.keys)
            wanted = float(high - low) or self._axis(control)
            rest, level = self._held.get(control.param, (lab.values[control.param], 0.0))
            param = lab.tab.scene.params[control.param]
            most = seconds / _FULL_TRAVEL if isinstance(param, Number) else 2.0
            moved = wanted if abs(wanted - level) <= most else level + (most if wanted > level else -most)
            if moved != level:
                changes[control.param] = _pushed(param, rest, moved) if moved else rest
                self._held[control.param] = (rest, moved)
                if not moved:
                    del self._held[control.param]
        if changes:
            lab.steer(changes)

    def let_go(self, lab: Lab) -> None:
        """Returns every control to rest at once, before the scene is left."""
        if self._held and lab.tab.draft is self._draft:
            lab.steer({name: rest for name, (rest, _) in self._held.items()})
        self._held = {}

    def _axis(self, control: Control) -> float:
        value = float(getattr(self.controller, control.axis.lstrip("-"), 0.0))
        beyond = max(abs(value) - _DEAD_ZONE, 0.0) / (1 - _DEAD_ZONE)
        # Rounded, so that a trembling stick does not fill the run with edits.
        return round(beyond * 20) / 20 * (-1 if (value < 0) != control.axis.startswith("-") else 1)
