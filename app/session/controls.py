"""Turns held keys and a game controller's sticks into edits of the run."""

from collections.abc import Callable
from typing import Any

from kinelab.app.session.draft import Draft
from kinelab.app.session.lab import Lab
from kinelab.app.views.view import Control
from kinelab.physics.scenes import get_scene
from kinelab.physics.spec.params import Number

_FULL_TRAVEL = 0.2  # s for a key to take a control to its end: a jump would throw the car sideways
_DEAD_ZONE = 0.12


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
        changes = {}
        for control in lab.tab.view.controls:
            low, high = (bool(key) and is_down(key) for key in control.keys)
            wanted = float(high - low) or self._axis(control)
            rest, level = self._held.get(control.param, (lab.values[control.param], 0.0))
            most = seconds / _FULL_TRAVEL
            moved = wanted if abs(wanted - level) <= most else level + (most if wanted > level else -most)
            if moved != level:
                param = get_scene(lab.scene).params[control.param]
                assert isinstance(param, Number)
                end = param.slider[moved > 0]
                changes[control.param] = round(rest + abs(moved) * (end - rest), 3) if moved else rest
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
