"""What a scene can undo and redo. The physics thread keeps it, as it alone knows what was accepted."""

import contextlib
from typing import Any, NamedTuple

from kinelab.physics import InputError, Scenario
from kinelab.physics.spec.params import Params, Values

_MOST_UNDO = 200


class Edited(NamedTuple):
    before: Values
    after: Values
    gesture: int  # the edits of one drag share it


class Displaced(NamedTuple):
    """A run as it stood when another took its place."""

    scenario: Scenario
    tag: Any  # what it was opened with, for the window to know it by


Step = Edited | Displaced


class Steps(NamedTuple):
    undo: tuple[Step, ...] = ()
    redo: tuple[Step, ...] = ()

    def taking(self, step: Step) -> "Steps":
        """An edit that carries on a drag joins the step before it."""
        last = self.undo[-1] if self.undo else None
        if (
            isinstance(step, Edited)
            and isinstance(last, Edited)
            and (last.gesture, last.after.keys()) == (step.gesture, step.after.keys())
        ):
            return Steps((*self.undo[:-1], last._replace(after=step.after)))
        return Steps((*self.undo[-_MOST_UNDO:], step))

    def fitting(self, params: Params[Any]) -> "Steps":
        """Without the edits that a new version of a user's scene would refuse."""

        def fits(step: Step) -> bool:
            with contextlib.suppress(InputError):
                for values in (step.before, step.after) if isinstance(step, Edited) else ():
                    params.completed(values)
                return True
            return False

        return Steps(tuple(filter(fits, self.undo)), tuple(filter(fits, self.redo)))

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
