"""What a scene can undo and redo. The physics thread keeps it, as it alone knows what was accepted."""

import contextlib
from itertools import takewhile
from typing import Any, NamedTuple

from kinelab.physics import Edit, InputError, Scenario
from kinelab.physics.spec.params import Params, Values
from kinelab.physics.study import Pin

_MOST_UNDO = 200


class Edited(NamedTuple):
    before: Values
    after: Values
    gesture: int  # the edits of one drag share it
    removed: tuple[Edit, ...] | None = None  # for an edit from the start, the timed edits that it overrode


class Unpinned(NamedTuple):
    pin: Pin


class Displaced(NamedTuple):
    """A run as it stood when another took its place."""

    scenario: Scenario
    tag: Any  # what it was opened with, for the window to know it by


Step = Edited | Displaced | Unpinned


class Steps(NamedTuple):
    undo: tuple[Step, ...] = ()
    redo: tuple[Step, ...] = ()

    def taking(self, step: Step) -> "Steps":
        """An edit that carries on a drag joins the step before it."""
        last = self.undo[-1] if self.undo else None
        if (
            isinstance(step, Edited)
            and isinstance(last, Edited)
            and (last.gesture, last.removed is None) == (step.gesture, step.removed is None)
            and last.after.keys() >= step.after.keys()
        ):
            return Steps((*self.undo[:-1], last._replace(after={**last.after, **step.after})))
        return Steps((*self.undo[-_MOST_UNDO:], step))

    def fitting(self, params: Params[Any]) -> "Steps":
        """Without the edits that a new version of a user's scene would refuse."""

        def fits(step: Step) -> bool:
            with contextlib.suppress(InputError):
                for values in (step.before, step.after) if isinstance(step, Edited) else ():
                    params.completed(values)
                for edit in step.removed or () if isinstance(step, Edited) else ():
                    params.require_live(params.check(edit.changes, params.defaults))
                return True
            return False

        return Steps(tuple(filter(fits, self.undo)), tuple(filter(fits, self.redo)))

    def edited_live(self) -> set[str]:
        """The parameters that sliders have changed in mid-run since it was opened."""
        since = takewhile(lambda step: not isinstance(step, Displaced), reversed(self.undo))
        live = (step for step in since if isinstance(step, Edited) and step.removed is None)
        return {name for step in live for name in step.after}

    def undone(self, step: Step) -> "Steps":
        return Steps(self.undo[:-1], (*self.redo, step))

    def redone(self, step: Step) -> "Steps":
        return Steps((*self.undo, step), self.redo[:-1])


class Receipt(NamedTuple):
    """A change that the physics has accepted. One that is refused has no receipt."""

    ticket: int
    scenario: Scenario  # the run just after it
    tag: Any
    steps: Steps
    displaced: Displaced | None
    pins: tuple[Pin, ...]
