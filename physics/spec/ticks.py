"""The one loop over ticks, into which each scene's own laws are compiled."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import numpy as np

from kinelab.physics.core.clock import Clock, count_substep, tick_end
from kinelab.physics.core.compiler import Array, kernel_from, law
from kinelab.physics.spec.channels import Channels

Model = TypeVar("Model")
State = TypeVar("State")
Row = TypeVar("Row")


class Motion(Protocol):
    channels: Channels

    def run(self, model: Any, state: Any, clock: Clock, rows: Array, extra: Array) -> None:
        """Fills row 0 from the state as given, and each further row a tick on, changing the state in place.

        `rows` has a column for each declared channel, and `extra` one for each that depends on the vehicle.
        """


@law
def _no_review(model: Any, state: Any, clock: Clock, row: Any) -> None:
    pass


def tick_loop(step: Any, observe: Any, review: Any = _no_review, *, name: str) -> Any:
    def run(model: Any, state: Any, clock: Clock, rows: Array, extra: Array) -> None:
        for i in range(len(rows)):
            if i > 0:
                clock.tick += 1
                count_substep(clock)
                step(model, state, clock)
            observe(model, state, tick_end(clock), rows[i], extra[i])
            if i > 0:
                review(model, state, clock, rows[i])

    return kernel_from(run, name, (step, observe, review))


class Steps:
    """Motion from three laws.

    `step(model, state, clock)` carries the state across a tick. `observe(model, state, time, row, extra)`
    fills the channels, and leaves the state alone. `review(model, state, clock, row)` may act on them.
    `extra` is an array for the scene's `extra_channels`, or a record if `extra_row` declares them.
    """

    def __init__(
        self,
        row: type[Row],
        step: Callable[[Model, State, Clock], None],
        observe: Callable[[Model, State, float, Row, Any], None],
        review: Callable[[Model, State, Clock, Row], None] = _no_review,
        extra_row: type | None = None,
    ) -> None:
        self.channels = Channels(row)
        self.kernel = tick_loop(step, observe, review, name=observe.__module__)
        self._row_type: np.dtype[Any] = self.channels.row_type()
        self.extra_channels = Channels(extra_row).declared if extra_row else ()
        self._extra_type = Channels(extra_row).row_type() if extra_row else None

    def run(self, model: Any, state: Any, clock: Clock, rows: Array, extra: Array) -> None:
        if self._extra_type is not None:
            extra = extra.view(self._extra_type).reshape(len(extra))
        self.kernel(model, state, clock, self.records(rows), extra)

    def records(self, rows: Array) -> Array:
        return rows.view(self._row_type).reshape(len(rows))
